// The routes for reviewing hazard reports: the queue, reviews, and the audit of existing labels.
import type { Review } from '@fewlabel/hazard-id';
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { LIMITS } from '../options.js';
import { createListSchema, name, projectParams } from '../projects/schemas.js';
import { sendDownload } from '../projects/transfers.js';
import type { StoredReview } from '../storage/review-store.js';
import { saveReviews } from './actions.js';
import * as schemas from './schemas.js';

const baseSchema = { tags: ['hazard'], params: projectParams };
const key = z.string().regex(/^\d{1,9}-\d{1,9}$/);
const reportSchema = { ...baseSchema, params: projectParams.extend({ key }) };
const labels = z.array(name).min(1).max(LIMITS.categories);
const count = z.coerce.number().int().min(1).max(500).default(20);
const keepDecided = z
  .boolean()
  .optional()
  .describe('Reject the review if the report already has other labels');

export function addReviewRoutes(app: App, context: Context): void {
  const { store, sessions } = context;
  const saveReview = async (
    projectId: string,
    review: Review,
    keepDecided?: boolean,
  ): Promise<StoredReview> =>
    (await saveReviews(context, projectId, { reviews: [review], keepDecided }))[0];

  app.get(
    '/api/hazard/:project/queue',
    {
      schema: {
        ...baseSchema,
        summary: 'The waiting reports, the most informative first',
        querystring: z.strictObject({
          count,
          reviewer: schemas.reviewer,
        }),
        response: { 200: schemas.queue },
      },
    },
    ({ params, query }) =>
      sessions.useSession(params.project, (worker) => worker.runTask('hazard', 'getQueue', query)),
  );

  app.get(
    '/api/hazard/:project/reports/:key',
    {
      schema: {
        ...reportSchema,
        summary: 'A report with its prediction, marked words and similar reports',
        response: { 200: schemas.report },
      },
    },
    ({ params }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'getReport', params.key),
      ),
  );

  app.put(
    '/api/hazard/:project/reviews/:key',
    {
      schema: {
        ...reportSchema,
        summary: 'Set a report’s categories, and update the model. The request is idempotent',
        body: z.strictObject({
          labels,
          keepDecided,
          reviewer: schemas.reviewer,
        }),
        response: { 200: schemas.review },
      },
    },
    ({ params: { project, key }, body: { keepDecided, ...review } }) =>
      saveReview(project, { key, ...review }, keepDecided),
  );

  app.delete(
    '/api/hazard/:project/reviews/:key',
    {
      schema: {
        ...reportSchema,
        summary: 'Undo a review',
        querystring: z.strictObject({ reviewer: schemas.reviewer }),
        response: { 200: schemas.review },
      },
    },
    ({ params: { project, key }, query }) => saveReview(project, { key, labels: [], ...query }),
  );

  app.post(
    '/api/hazard/:project/reviews',
    {
      schema: {
        ...baseSchema,
        summary: 'Set the categories of several reports, all or none',
        body: z.strictObject({
          reviews: z.array(z.strictObject({ key, labels })).min(1).max(LIMITS.batchedReviews),
          keepDecided,
          reviewer: schemas.reviewer,
        }),
        response: { 200: createListSchema(schemas.review) },
      },
    },
    ({ params, body: { reviews, keepDecided, reviewer } }) =>
      saveReviews(context, params.project, {
        reviews: reviews.map((review) => ({ ...review, reviewer })),
        keepDecided,
      }),
  );

  app.get(
    '/api/hazard/:project/reviews',
    {
      schema: {
        ...baseSchema,
        summary: 'Search past reviews, the latest first',
        querystring: z.strictObject({
          text: z.string().max(1000).optional().describe('Text that the report contains'),
          label: z.string().min(1).optional().describe('A category that the review has'),
          offset: z.coerce.number().int().min(0).default(0),
          count,
        }),
        response: { 200: schemas.pastReviews },
      },
    },
    ({ params, query }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'searchReviews', query),
      ),
  );

  app.get(
    '/api/hazard/:project/audit',
    {
      schema: {
        ...baseSchema,
        summary: 'The labels that are probably wrong, the likeliest first',
        querystring: z.strictObject({ count }),
        response: { 200: schemas.audit },
      },
    },
    ({ params, query }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'auditLabels', query.count),
      ),
  );

  app.get(
    '/api/hazard/:project/queue/export',
    {
      schema: {
        ...baseSchema,
        summary:
          'The front of the queue as a spreadsheet. Fill in its categories, upload it and add it as a table',
        querystring: z.strictObject({
          format: z.enum(['xlsx', 'csv']),
          count: z.coerce.number().int().min(1).max(10_000).default(50),
        }),
      },
    },
    ({ params, query: { format, count } }, reply) =>
      sendDownload(
        context,
        reply,
        store.getProject(params.project, 'hazard'),
        `-queue.${format}`,
        (file) =>
          sessions.useSession(params.project, (worker) =>
            worker.runTask('hazard', 'exportQueue', { file, count }),
          ),
      ),
  );
}
