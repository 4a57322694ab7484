// The home page, and each task's page for creating or opening a project.
import {
  Anchor,
  Box,
  Button,
  Grid,
  Group,
  Paper,
  SimpleGrid,
  Stack,
  Text,
  ThemeIcon,
  Title,
} from '@mantine/core';
import { IconAlertTriangle, IconTopologyStar3, IconVideo } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { TaskType, Project } from '../../src/projects/schemas';
import { requestJson, useAction, useProjects } from './api';
import { DeleteButton } from './ui/delete-button';
import { FileDrop } from './ui/file-drop';
import { Hint, Section } from './ui/section';
import { ErrorAlert } from './ui/states';
import { useLanguage, useStrings } from './locales/language';

const TASK_TYPES = {
  hazard: { Icon: IconAlertTriangle, role: 'table' },
  relations: { Icon: IconTopologyStar3, role: 'text' },
  video: { Icon: IconVideo, role: 'recording' },
} as const;

export const TASK_TYPE_NAMES = Object.keys(TASK_TYPES) as TaskType[];

function ExampleButton({ taskType }: { taskType: TaskType }): ReactNode {
  const [strings, [language], [, navigate]] = [useStrings(), useLanguage(), useLocation()];
  const start = useAction(() =>
    requestJson<Project>('POST', '/examples', {
      bench: taskType,
      language,
      name: strings.tasks[taskType].example,
    }),
  );
  return (
    <>
      <Button
        variant="light"
        loading={start.isPending}
        onClick={() =>
          start.mutate(undefined, { onSuccess: ({ id }) => navigate(`/${taskType}/${id}`) })
        }
      >
        {strings.tryExample}
      </Button>
      <ErrorAlert error={start.error} />
    </>
  );
}

export function HomePage(): ReactNode {
  const strings = useStrings();
  return (
    <Stack gap="xl" py="xl">
      <Stack gap="xs" ta="center">
        <Title>{strings.tagline}</Title>
        <Text c="dimmed" size="lg">
          {strings.taglineDetail}
        </Text>
      </Stack>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        {TASK_TYPE_NAMES.map((taskType) => {
          const { Icon } = TASK_TYPES[taskType];
          return (
            <Paper
              key={taskType}
              p="lg"
              component="section"
              aria-label={strings.tasks[taskType].name}
            >
              <Stack h="100%">
                <ThemeIcon size={48} variant="light">
                  <Icon stroke={1.5} />
                </ThemeIcon>
                <Title order={2} size="h3">
                  {strings.tasks[taskType].name}
                </Title>
                <Text c="dimmed" mb="auto">
                  {strings.tasks[taskType].description}
                </Text>
                <Group gap="xs">
                  <Button component={Link} href={`/${taskType}`}>
                    {strings.open}
                  </Button>
                  <ExampleButton taskType={taskType} />
                </Group>
              </Stack>
            </Paper>
          );
        })}
      </SimpleGrid>
    </Stack>
  );
}

export function TaskPage({ taskType }: { taskType: TaskType }): ReactNode {
  const [strings, [language], [, navigate]] = [useStrings(), useLanguage(), useLocation()];
  const task = strings.tasks[taskType];
  const projects =
    useProjects().data?.projects.filter((project) => project.bench === taskType) ?? [];
  // After a failed upload, the next attempt reuses the project.
  const pendingProject = useRef<Promise<Project>>(undefined);
  const createProject = async ([first, ...others]: File[]): Promise<string> => {
    const previous = await pendingProject.current?.catch(() => undefined);
    if (previous && projects.some(({ id }) => id === previous.id)) return previous.id;
    const name =
      others.length > 0
        ? strings.formatFileNames(first.name.slice(0, 100), others.length)
        : first.name;
    pendingProject.current = requestJson<Project>('POST', '/projects', { bench: taskType, name });
    return (await pendingProject.current).id;
  };
  return (
    <Stack>
      <div>
        <Title order={1} size="h2">
          {task.name}
        </Title>
        <Text c="dimmed">{task.description}</Text>
      </div>
      <Grid>
        <Grid.Col span={{ base: 12, sm: 8 }}>
          <FileDrop
            isTall
            project={createProject}
            role={TASK_TYPES[taskType].role}
            title={task.drop}
            description={task.formats}
            onUploaded={({ project }) => navigate(`/${taskType}/${project}`)}
          />
          {taskType === 'relations' && (
            <Box mt="sm">
              <FileDrop
                project={createProject}
                role="examples"
                title={strings.relations.data.startFromExamples}
                description={strings.relations.data.exampleFormats}
                onUploaded={({ project }) => navigate(`/${taskType}/${project}`)}
              />
            </Box>
          )}
        </Grid.Col>
        <Grid.Col span={{ base: 12, sm: 4 }}>
          <Paper p="md" h="100%">
            <Stack gap="xs" h="100%" justify="space-between">
              <Title order={2} size="h5">
                {strings.noFile}
              </Title>
              <Hint>{task.exampleDescription}</Hint>
              <ExampleButton taskType={taskType} />
            </Stack>
          </Paper>
        </Grid.Col>
      </Grid>
      <Section title={strings.projects}>
        {projects.length === 0 && <Hint>{strings.noProjects}</Hint>}
        {projects.map(({ id, name, created }) => (
          <Group key={id} wrap="nowrap">
            <Anchor component={Link} href={`/${taskType}/${id}`} flex={1} miw={0}>
              {name}
            </Anchor>
            <Hint>
              {new Date(created).toLocaleString(language, {
                dateStyle: 'medium',
                timeStyle: 'short',
              })}
            </Hint>
            <DeleteButton
              path={`/projects/${id}`}
              label={strings.deleteProject}
              question={strings.deleteQuestion(name)}
            />
          </Group>
        ))}
      </Section>
    </Stack>
  );
}
