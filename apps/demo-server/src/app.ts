// Assembles the Fastify app: the API, its OpenAPI page and the static pages.
import { fileURLToPath } from 'node:url';
import helmet from '@fastify/helmet';
import staticFiles from '@fastify/static';
import swaggerUi from '@fastify/swagger-ui';
import fastify from 'fastify';
import { serializerCompiler } from 'fastify-type-provider-zod';
import { addAccessControl } from './http/access.js';
import type { App, Context } from './context.js';
import { addExampleRoutes } from './examples/routes.js';
import { addCategoryRoutes } from './hazard/category-routes.js';
import { addResultRoutes } from './hazard/result-routes.js';
import { addReviewRoutes } from './hazard/review-routes.js';
import { addHazardRoutes } from './hazard/routes.js';
import { addErrorHandlers, compileValidator } from './http/error-handlers.js';
import { addOpenApiDocument } from './http/openapi.js';
import { LIMITS } from './options.js';
import { addProjectRoutes } from './projects/routes.js';
import { addGraphRoutes } from './relations/graph-routes.js';
import { addRelationRoutes } from './relations/routes.js';
import { addVideoRoutes } from './video/routes.js';

export async function buildApp(context: Context): Promise<App> {
  const app: App = fastify({
    bodyLimit: LIMITS.jsonBytes,
    forceCloseConnections: true,
  }).withTypeProvider();
  app.setValidatorCompiler(compileValidator).setSerializerCompiler(serializerCompiler);
  addErrorHandlers(app, context);
  await app.register(helmet, {
    // The server uses plain HTTP, and its pages load nothing from other origins.
    hsts: false,
    contentSecurityPolicy: {
      directives: {
        upgradeInsecureRequests: null,
        fontSrc: ["'self'"],
        styleSrc: ["'self'", "'unsafe-inline'"],
      },
    },
  });
  await addOpenApiDocument(app, context.settings);
  await addAccessControl(app, context.settings);
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'fewlabel API' },
    uiConfig: { layout: 'BaseLayout' },
  });
  await app.register(staticFiles, {
    root: fileURLToPath(new URL('web', import.meta.url)),
    wildcard: false,
  });
  for (const addRoutes of [
    addProjectRoutes,
    addExampleRoutes,
    addHazardRoutes,
    addCategoryRoutes,
    addReviewRoutes,
    addResultRoutes,
    addRelationRoutes,
    addGraphRoutes,
    addVideoRoutes,
  ])
    addRoutes(app, context);
  return app;
}
