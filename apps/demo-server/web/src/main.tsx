// The entry point of the pages.
import '@mantine/core/styles.css';
import '@mantine/charts/styles.css';
import '@mantine/dropzone/styles.css';
import './styles.css';
import { createTheme, MantineProvider } from '@mantine/core';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { Shell } from './shell';
import { LanguageProvider } from './locales/language';
import { suppressDoubleClicks } from './ui/events';

const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 'md',
  respectReducedMotion: true,
  headings: { fontWeight: '600' },
  components: {
    Paper: { defaultProps: { withBorder: true } },
    Badge: { defaultProps: { variant: 'light', tt: 'none', fw: 600 } },
  },
});

// networkMode: a local server is reachable while the browser is offline. Without refetching on
// focus, a page changes only in response to the user.
const client = new QueryClient({
  defaultOptions: {
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

suppressDoubleClicks();
createRoot(document.getElementById('root') as HTMLElement).render(
  <MantineProvider theme={theme}>
    <QueryClientProvider client={client}>
      <LanguageProvider>
        <Router hook={useHashLocation}>
          <Shell />
        </Router>
      </LanguageProvider>
    </QueryClientProvider>
  </MantineProvider>,
);
