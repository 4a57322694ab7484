// Formats a graph as RDF Turtle. Each triple is also an rdf:Statement, which carries its evidence.
import { DataFactory, Writer, type BlankNode, type Literal, type NamedNode } from 'n3';
import type { Evidence, KnowledgeGraph } from './graph.js';

const { blankNode, literal, namedNode } = DataFactory;

const PREFIXES = {
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  skos: 'http://www.w3.org/2004/02/skos/core#',
  xsd: 'http://www.w3.org/2001/XMLSchema#',
  fl: 'urn:fewlabel:term:',
};

function createTerm(prefix: keyof typeof PREFIXES, name: string): NamedNode {
  return namedNode(PREFIXES[prefix] + name);
}

/** Percent-encodes all but letters, digits, - and _, so that different names stay different. */
function encodeIriSegment(name: string): string {
  return name.replace(/[^\p{L}\p{Nd}_-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

const createDouble = (value: number): Literal =>
  literal(value.toExponential(), createTerm('xsd', 'double'));

function toLiterals({
  document,
  page,
  offset,
  text,
  h,
  t,
  confidence,
}: Evidence): Record<string, Literal> {
  return {
    document: literal(document),
    ...(page !== undefined && { page: literal(page) }),
    offset: literal(offset),
    text: literal(text),
    headStart: literal(h.pos[0]),
    headEnd: literal(h.pos[1]),
    tailStart: literal(t.pos[0]),
    tailEnd: literal(t.pos[1]),
    confidence: createDouble(confidence),
  };
}

export function* formatTurtle(
  { entities, triples }: KnowledgeGraph,
  baseIri: string,
): Generator<string> {
  const chunks: string[] = [];
  const output = { write: (chunk: string) => chunks.push(chunk) };
  const writer = new Writer(output, { prefixes: PREFIXES, end: false });
  const createIri = (kind: string, name: string): NamedNode =>
    namedNode(`${baseIri}${kind}/${encodeIriSegment(name)}`);
  const labels = new Map<string, string>();
  const createLabelledIri = (kind: string, name: string): NamedNode => {
    labels.set(createIri(kind, name).value, name);
    return createIri(kind, name);
  };
  for (const { id, name, aliases, type } of entities) {
    const entity = createIri('entity', id);
    writer.addQuad(entity, createTerm('rdfs', 'label'), literal(name));
    for (const alias of aliases)
      writer.addQuad(entity, createTerm('skos', 'altLabel'), literal(alias));
    if (type !== undefined)
      writer.addQuad(entity, createTerm('rdf', 'type'), createLabelledIri('type', type));
    yield chunks.splice(0).join('');
  }
  for (const [index, { head, relation, tail, confidence, status, evidence }] of triples.entries()) {
    const [subject, object] = [createIri('entity', head.id), createIri('entity', tail.id)];
    const predicate = createLabelledIri('relation', relation);
    writer.addQuad(subject, predicate, object);
    const statement: BlankNode = blankNode(`triple${index + 1}`);
    writer.addQuad(statement, createTerm('rdf', 'type'), createTerm('rdf', 'Statement'));
    for (const [role, node] of Object.entries({ subject, predicate, object }))
      writer.addQuad(statement, createTerm('rdf', role), node);
    writer.addQuad(statement, createTerm('fl', 'confidence'), createDouble(confidence));
    if (status) writer.addQuad(statement, createTerm('fl', 'status'), literal(status));
    for (const sentence of evidence) {
      const properties = Object.entries(toLiterals(sentence));
      const node = writer.blank(
        properties.map(([name, object]) => ({ predicate: createTerm('fl', name), object })),
      );
      writer.addQuad(statement, createTerm('fl', 'evidence'), node);
    }
    yield chunks.splice(0).join('');
  }
  for (const [node, name] of labels)
    writer.addQuad(namedNode(node), createTerm('rdfs', 'label'), literal(name));
  writer.end();
  yield chunks.join('');
}
