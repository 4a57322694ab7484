// Types for the part of saxen that is used; it ships none.
declare module 'saxen' {
  export class Parser {
    on(
      event: 'openTag',
      handle: (name: string, attributes: () => Record<string, string>) => void,
    ): void;
    on(event: 'closeTag' | 'text' | 'cdata', handle: (value: string) => void): void;
    write(xml: string): void;
    end(): void;
  }
}
