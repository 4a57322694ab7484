// The header, the routes, and signing in.
import {
  Anchor,
  Box,
  Button,
  Container,
  Group,
  Image,
  Paper,
  PasswordInput,
  SegmentedControl,
  Stack,
  Title,
} from '@mantine/core';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { requestJson, useAction, useProject, useProjects, useTokenRejection } from './api';
import { TASK_TYPE_NAMES, TaskPage, HomePage } from './start-pages';
import { EmptyState, QueryResult, ErrorAlert, LoadingIndicator } from './ui/states';
import { useLanguage, useStrings, type Language } from './locales/language';

const PROJECT_PAGES = {
  hazard: lazy(async () => ({ default: (await import('./hazard/project-page')).HazardProject })),
  relations: lazy(async () => ({
    default: (await import('./relations/project-page')).RelationsProject,
  })),
  video: lazy(async () => ({ default: (await import('./video/project-page')).VideoProject })),
};

const LANGUAGES: { value: Language; label: string }[] = [
  { value: 'en', label: 'English' },
  { value: 'zh', label: '中文' },
];

function SignOutButton(): ReactNode {
  // Reloading discards the responses and drafts that the page holds in memory.
  const signOut = useAction(() => requestJson('POST', '/sign-out').then(() => location.reload()));
  return (
    <Anchor component="button" size="sm" c="dimmed" mr="xs" onClick={() => signOut.mutate()}>
      {useStrings().signIn.signOut}
    </Anchor>
  );
}

function Header({ taskType, isSignedIn }: { taskType?: string; isSignedIn: boolean }): ReactNode {
  const [strings, [language, setLanguage]] = [useStrings(), useLanguage()];
  return (
    <Box
      component="header"
      bg="white"
      style={{ borderBottom: '1px solid var(--mantine-color-gray-3)' }}
    >
      <Container size="xl" py="xs">
        <Group gap="xs">
          <Anchor
            component={Link}
            href="/"
            c="dark"
            fw={700}
            fz="lg"
            underline="never"
            className="home-link"
          >
            <Group gap={6}>
              <Image src="/icon.svg" alt="" w={24} h={24} />
              fewlabel
            </Group>
          </Anchor>
          <Group component="nav" className="task-links" gap={4}>
            {TASK_TYPE_NAMES.map((name) => (
              <Button
                key={name}
                component={Link}
                href={`/${name}`}
                variant={name === taskType ? 'light' : 'subtle'}
                color={name === taskType ? undefined : 'dark'}
                aria-current={name === taskType && 'page'}
              >
                {strings.tasks[name].name}
              </Button>
            ))}
          </Group>
          <Anchor href="/docs" size="sm" c="dimmed" mr="xs">
            API
          </Anchor>
          {isSignedIn && <SignOutButton />}
          <SegmentedControl size="xs" value={language} onChange={setLanguage} data={LANGUAGES} />
        </Group>
      </Container>
    </Box>
  );
}

function SignIn({ onSignedIn }: { onSignedIn(): void }): ReactNode {
  const strings = useStrings().signIn;
  const [token, setToken] = useState('');
  const signIn = useAction(() =>
    requestJson('POST', '/sign-in', { token: token.trim() }).then(onSignedIn),
  );
  return (
    <Paper p="xl" maw={440} mx="auto" mt="xl">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Stack>
          <Title order={1} size="h4">
            {strings.title}
          </Title>
          <PasswordInput
            label={strings.token}
            autoFocus
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
          <ErrorAlert error={signIn.error} />
          <Button type="submit" loading={signIn.isPending}>
            {strings.button}
          </Button>
        </Stack>
      </form>
    </Paper>
  );
}

function ProjectPage({ id, view }: { id: string; view?: string }): ReactNode {
  return (
    <QueryResult query={useProject(id)}>
      {(project) => {
        const Page = PROJECT_PAGES[project.bench];
        return (
          <Suspense fallback={<LoadingIndicator />}>
            <Page project={project} view={view} />
          </Suspense>
        );
      }}
    </QueryResult>
  );
}

export function Shell(): ReactNode {
  const [strings, [location], projects] = [useStrings(), useLocation(), useProjects()];
  const [, first, project, view] = location.split('/');
  const taskType = TASK_TYPE_NAMES.find((name) => name === first);
  const [needsToken, resetRejection] = useTokenRejection();
  const renderPage = (): ReactNode => {
    if (!first) return <HomePage />;
    if (!taskType || (project && !/^[\da-f-]{36}$/.test(project)))
      return <EmptyState title={strings.notFound} />;
    return project ? (
      <ProjectPage key={project} id={project} view={view} />
    ) : (
      <TaskPage key={taskType} taskType={taskType} />
    );
  };
  let content = <QueryResult query={projects}>{renderPage}</QueryResult>;
  if (needsToken) content = <SignIn onSignedIn={resetRejection} />;
  else if (projects.data) content = <>{renderPage()}</>;
  return (
    <>
      <Header taskType={taskType} isSignedIn={!needsToken && projects.data?.hasToken === true} />
      <Container component="main" size="xl" py="lg">
        {content}
      </Container>
    </>
  );
}
