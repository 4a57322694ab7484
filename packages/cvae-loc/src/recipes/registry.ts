// The recipes by name. To add one, implement `Recipe`, and list it here and in `RECIPE_NAMES`.
import type { ModelState } from '../model-state.js';
import type { RecipeName } from '../options.js';
import { defaultRecipe } from './default/recipe.js';
import { paperRecipe, version1PaperLocalizer } from './paper-recipe.js';
import { postureLocalizer } from './postures.js';
import type { Localizer, Recipe } from './recipe.js';
import { version1DefaultLocalizer } from './version1-default.js';

export const RECIPES: Record<RecipeName, Recipe> = { default: defaultRecipe, paper: paperRecipe };

const VERSION1_LOCALIZERS: Record<RecipeName, Localizer> = {
  default: version1DefaultLocalizer,
  paper: version1PaperLocalizer,
};

export function getLocalizer({ recipe, isVersion1 }: ModelState): Localizer {
  if (recipe === 'postures') return postureLocalizer;
  return (isVersion1 ? VERSION1_LOCALIZERS : RECIPES)[recipe];
}
