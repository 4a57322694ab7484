// The routes for a hazard project's results: its scores, its trend and its export.
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { projectParams } from '../projects/schemas.js';
import { sendDownload } from '../projects/transfers.js';
import { timeUnit, trend } from './schemas.js';
import { acceptance, sessionScores } from './score-schemas.js';

const baseSchema = { tags: ['hazard'], params: projectParams };
const minPrecision = z.coerce.number().gt(0).lt(1);
const flag = z.enum(['true', 'false']);

export function addResultRoutes(app: App, context: Context): void {
  const { store, sessions } = context;

  app.get(
    '/api/hazard/:project/scores',
    {
      schema: {
        ...baseSchema,
        summary: 'The scores after all reviews, coverage by precision, and the learning curve',
        response: { 200: sessionScores },
      },
    },
    ({ params }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'getScores', undefined),
      ),
  );

  app.get(
    '/api/hazard/:project/accepted',
    {
      schema: {
        ...baseSchema,
        summary: 'How many waiting reports can be accepted unread at a precision',
        querystring: z.strictObject({ minPrecision }),
        response: { 200: acceptance },
      },
    },
    ({ params, query }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'countAccepted', query.minPrecision),
      ),
  );

  app.get(
    '/api/hazard/:project/trend',
    {
      schema: {
        ...baseSchema,
        summary: 'Categories over time, and those that are rising',
        querystring: z.strictObject({
          predicted: flag.default('true').describe('Count waiting reports by their predictions'),
          byParent: flag.default('false').describe('Count each category under its parent'),
          unit: timeUnit
            .optional()
            .describe('Default: chosen from the range and the number of reports'),
          from: z.string().optional().describe('The first date, as YYYY, YYYY-MM or YYYY-MM-DD'),
          to: z.string().optional().describe('The last date, inclusive, in the same format'),
        }),
        response: { 200: trend },
      },
    },
    ({ params, query }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'getTrend', {
          ...query,
          predicted: query.predicted === 'true',
          byParent: query.byParent === 'true',
        }),
      ),
  );

  app.get(
    '/api/hazard/:project/export',
    {
      schema: {
        ...baseSchema,
        summary: 'Every report with its category or prediction',
        querystring: z.strictObject({
          format: z.enum(['xlsx', 'csv']),
          minPrecision: minPrecision
            .optional()
            .describe(
              'Gives the status `accepted` to the waiting reports that can be accepted unread at this precision',
            ),
        }),
      },
    },
    ({ params, query: { format, minPrecision } }, reply) =>
      sendDownload(
        context,
        reply,
        store.getProject(params.project, 'hazard'),
        `-sorted.${format}`,
        (file) =>
          sessions.useSession(params.project, (worker) =>
            worker.runTask('hazard', 'exportReports', { file, minPrecision }),
          ),
      ),
  );
}
