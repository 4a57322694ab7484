// Registers the templates of every package whose messages the server can send.
import '@fewlabel/cvae-loc/messages';
import '@fewlabel/dataset-thangka/messages';
import '@fewlabel/de-optimizer/messages';
import '@fewlabel/example-data/messages';
import '@fewlabel/hazard-id/messages';
import '@fewlabel/inspection/messages';
import '@fewlabel/linalg-core/messages';
import '@fewlabel/metrics/messages';
import '@fewlabel/nn-runtime/messages';
import '@fewlabel/os-elm/messages';
import '@fewlabel/relation-data/messages';
import '@fewlabel/relext-nt/messages';
import '@fewlabel/table-io/messages';
import '@fewlabel/text-encoder/messages';
import '@fewlabel/video-io/messages';
import '../../../src/messages';
