// The selected language, and the hooks that return text in it.
import { formatMessage, type Language, type Message } from '@fewlabel/core/messages';
import { useLocalStorage } from '@mantine/hooks';
import { createContext, use, useEffect, type ReactNode } from 'react';
import './catalogs';
import { chinese } from './chinese';
import { english, type Strings } from './english';

export type { Language };

const LanguageContext = createContext<[Language, (language: Language) => void]>([
  'en',
  () => undefined,
]);

export function LanguageProvider({ children }: { children: ReactNode }): ReactNode {
  const [language, setLanguage] = useLocalStorage<Language>({
    key: 'language',
    defaultValue: navigator.language.startsWith('zh') ? 'zh' : 'en',
    getInitialValueInEffect: false,
  });
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return <LanguageContext value={[language, setLanguage]}>{children}</LanguageContext>;
}

export function useLanguage(): [Language, (language: Language) => void] {
  return use(LanguageContext);
}

export function useStrings(): Strings {
  return useLanguage()[0] === 'zh' ? chinese : english;
}

/** Returns a function that renders a server message. An option is named by its form field, if it has one. */
export function useMessageFormatter(): (message: Message) => string {
  const [[language], { optionNames, formatOptionName }] = [useLanguage(), useStrings()];
  const formatOption = (name: string): string =>
    Object.hasOwn(optionNames, name) ? optionNames[name] : formatOptionName(name);
  return (message) => formatMessage(message, { language, formatOption });
}
