// Reads the tables that the flags of a command on rounds name.
import type { LayoutOptions } from '@fewlabel/inspection';
import { prefixFlagNames, splitLayoutFlags } from '../../table-flags.js';
import { expandSingleFile } from '../actions.js';

export class TableReader {
  /** The tables that were read, which no output may replace. */
  readonly files: string[] = [];

  constructor(private readonly flags: object) {}

  /** Without `prefix`, the layout is in flags such as `--sheet`. `--encoding` is the default of every table. */
  async readRequired<Rows>(
    pattern: string,
    read: (file: string, layout: LayoutOptions) => Promise<Rows>,
    prefix?: string,
  ): Promise<Rows> {
    const file = await expandSingleFile(pattern);
    this.files.push(file);
    const [{ encoding }] = splitLayoutFlags(this.flags);
    const rows = read(file, { encoding, ...splitLayoutFlags(this.flags, prefix)[0] });
    return prefix ? rows.catch(prefixFlagNames(prefix)) : rows;
  }

  /** Reads the table of the flag `name`, if that is set. */
  async readOptional<Rows>(
    name: string,
    read: (file: string, layout: LayoutOptions) => Promise<Rows>,
  ): Promise<Rows | undefined> {
    const pattern: unknown = Reflect.get(this.flags, name);
    return typeof pattern === 'string' ? this.readRequired(pattern, read, name) : undefined;
  }
}
