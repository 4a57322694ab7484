// The routes for a hazard project's categories, its taxonomy files and its clusters.
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { createListSchema, projectParams, uploadParams } from '../projects/schemas.js';
import { saveCategoryChange } from './actions.js';
import { categories, categoryChange, type Categories } from './category-schemas.js';
import { cluster } from './schemas.js';

const baseSchema = { tags: ['hazard'], params: projectParams };

export function addCategoryRoutes(app: App, context: Context): void {
  const { store, paths, sessions, fileWorker } = context;
  const listCategories = (projectId: string): Promise<Categories> =>
    sessions.useSession(projectId, (worker) =>
      worker.runTask('hazard', 'listCategories', undefined),
    );

  app.get(
    '/api/hazard/:project/taxonomies/:upload',
    {
      schema: {
        ...baseSchema,
        params: uploadParams,
        summary:
          'The categories in an uploaded table with the columns category, description and parent',
        response: {
          200: createListSchema(
            z.object({
              name: z.string(),
              description: z.string().optional(),
              parent: z.string().optional(),
            }),
          ),
        },
      },
    },
    ({ params }) =>
      fileWorker.runTask(
        'hazard',
        'readTaxonomyFile',
        paths.getInputFile(
          store.getUpload(store.getProject(params.project, 'hazard').id, params.upload, 'taxonomy'),
        ),
      ),
  );

  app.get(
    '/api/hazard/:project/categories',
    { schema: { ...baseSchema, summary: 'The model’s categories', response: { 200: categories } } },
    ({ params }) => listCategories(params.project),
  );

  app.post(
    '/api/hazard/:project/categories',
    {
      schema: {
        ...baseSchema,
        summary: 'Add, rename or merge categories. Reviews and the labels of tables follow',
        body: categoryChange,
        response: { 200: categories },
      },
    },
    async ({ params, body }) => {
      await saveCategoryChange(context, params.project, body);
      return listCategories(params.project);
    },
  );

  app.get(
    '/api/hazard/:project/clusters',
    {
      schema: {
        ...baseSchema,
        summary: 'Clusters of the waiting reports, the largest first',
        querystring: z.strictObject({ count: z.coerce.number().int().min(2).max(50).default(8) }),
        response: { 200: createListSchema(cluster) },
      },
    },
    ({ params, query }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'findClusters', query.count),
      ),
  );
}
