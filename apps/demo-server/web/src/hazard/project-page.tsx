// A hazard project.
import type { ReactNode } from 'react';
import type { Model, Overview } from '../../../src/hazard/schemas';
import { getRevision, useResource } from '../api';
import { useStrings } from '../locales/language';
import { ProjectFrame, type PageProps } from '../ui/project-frame';
import { QueryResult } from '../ui/states';
import { ExportControls } from './acceptance';
import { AddReports } from './add-reports';
import { CategoriesPage } from './categories-page';
import { Columns } from './columns';
import { AuditPage, PastReviewsPage } from './labeled-reports';
import { ReviewQueue } from './review-queue';
import { ScoresPage } from './scores-page';
import { TrendChart } from './trend-chart';

/** A model without a labelled row has no scores, and one without a category nothing to review. */
function getFirstTab({ rows, choices }: Model): 'scores' | 'review' | 'categories' {
  if (rows > 0) return 'scores';
  return choices.taxonomy?.length ? 'review' : 'categories';
}

export function HazardProject({ project, view }: PageProps): ReactNode {
  const strings = useStrings().hazard;
  const [path, revision] = [`/hazard/${project.id}`, getRevision(project, 'train', 'add')];
  const overview = useResource<Overview>(path, revision);
  return (
    <QueryResult query={overview}>
      {({ model, additions }) => {
        const isMultiLabel = model?.choices.multiLabel !== undefined;
        const pageProps = { path, isMultiLabel };
        return (
          <ProjectFrame
            project={project}
            view={view}
            names={strings.tabs}
            defaultTab={model ? 'review' : 'columns'}
            tabAfterJob={model && !overview.isPlaceholderData ? { train: getFirstTab(model) } : {}}
            actions={model && <ExportControls path={path} revision={revision} />}
            pages={{
              columns: <Columns project={project} trained={model?.choices} />,
              categories: model && (
                <CategoriesPage
                  key={revision}
                  path={path}
                  hasText={model.columns.some(({ kind }) => kind === 'text')}
                />
              ),
              scores: model && <ScoresPage {...pageProps} revision={revision} model={model} />,
              review: model && (
                <ReviewQueue key={revision} project={project.id} isMultiLabel={isMultiLabel} />
              ),
              history: model && <PastReviewsPage key={revision} {...pageProps} />,
              audit: model && <AuditPage key={revision} {...pageProps} />,
              trend: model && <TrendChart path={path} revision={revision} />,
              reports: model && (
                <AddReports
                  project={project}
                  trainingTable={model.choices.table}
                  additions={additions}
                />
              ),
            }}
          />
        );
      }}
    </QueryResult>
  );
}
