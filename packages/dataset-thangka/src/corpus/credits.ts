// The credit and licence that a built corpus carries.
import type { SourceName } from '../triples.js';

/** The attribution of one source. */
export interface Credit {
  /** The source. */
  readonly source: SourceName;
  /** Its authors, edition and address. */
  readonly credit: string;
  /** Its licence. */
  readonly licence: string;
  /** What the build does with it. */
  readonly use: string;
}

const CREDITS: Readonly<Record<SourceName, Omit<Credit, 'source'>>> = {
  'model-written': {
    credit: 'fewlabel. Written by a language model, and not reviewed by a specialist.',
    licence: 'MIT',
    use: 'A knowledge base in the triples, and modern sentences in the gold and test-written rows.',
  },
  dingfubao: {
    credit:
      '丁福保, 佛學大辭典 (1922). TEI edition by Simon Wiles for the Glossaries Team of Dharma Drum (DILA), derived from the CBETA version: https://glossaries.dila.edu.tw/glossaries/DFB',
    licence:
      'CC BY-SA 2.5 TW, https://creativecommons.org/licenses/by-sa/2.5/tw/ (the 1922 text is in the public domain)',
    use: "Split into sentences, with editors' notes removed and the headword prepended to some, then mined for triples and labelled. Distant labels are automatic. Gold and test labels are model-labelled.",
  },
  mahavyutpatti: {
    credit:
      "Mahāvyutpatti, in DILA's edition: https://glossaries.dila.edu.tw/glossaries/MVP. JSON from Alex Amies's chinesenotes-dart.",
    licence: 'Copyright expired, according to the JSON file',
    use: 'Sanskrit and Tibetan names, taken as triples.',
  },
  nti: {
    credit:
      'NTI Buddhist dictionary, copyright Nan Tien Institute and Fo Guang Shan, by Alex Amies: https://github.com/alexamies/buddhist-dictionary',
    licence: 'CC BY-SA 3.0, https://creativecommons.org/licenses/by-sa/3.0/',
    use: 'Sanskrit and Tibetan names, taken as triples.',
  },
};

export function getCredits(sources: readonly SourceName[]): Credit[] {
  return sources.map((source) => ({ source, ...CREDITS[source] }));
}

/** Share-alike terms pass to the corpus. Version 2.5 allows an adaptation under a later version. */
export function getLicense(sources: readonly SourceName[]): string {
  if (sources.includes('nti')) return 'CC BY-SA 3.0';
  return sources.includes('dingfubao') ? 'CC BY-SA 2.5 TW' : 'MIT';
}

export function formatCredits(sources: readonly SourceName[]): string {
  const sections = getCredits(sources).map(
    ({ source, credit, licence, use }) =>
      `## ${source}\n\n- Credit: ${credit}\n- Licence: ${licence}\n- Use: ${use}\n`,
  );
  return [
    '# Credits\n',
    `This corpus was built by fewlabel, and is under ${getLicense(sources)}. Keep this page with any copy.`,
    'It is not the Thangka data set of Chen, Guo, Zhong and Li (2023), and scores on the two cannot be compared.\n',
    ...sections,
  ].join('\n');
}
