"""FastAPI serving TF-IDF with logistic regression: server.py TABLE LABEL. Prints its URL as JSON."""

import json
import socket
import sys

import pandas as pd
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

table = pd.read_csv(sys.argv[1])
vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2)
# Only the first label of a multi-label cell is used, so the peer does at most as much work as fewlabel.
labels = table[sys.argv[2]].str.split(";").str[0]
model = LogisticRegression(C=10, max_iter=1000).fit(vectorizer.fit_transform(table.narrative), labels)
classes = model.classes_.tolist()
app = FastAPI()


class Body(BaseModel):
    reports: list[dict[str, str]]


@app.post("/predict")
async def predict(body: Body):
    rows = model.predict_proba(vectorizer.transform([report["narrative"] for report in body.reports]))
    return [dict(zip(classes, row)) for row in rows.tolist()]


listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(json.dumps({"url": f"http://127.0.0.1:{listener.getsockname()[1]}"}), flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
