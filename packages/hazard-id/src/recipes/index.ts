// Selects a recipe by name. A new recipe is added here and to the `recipe` option.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages/index.js';
import type { DesignSettings } from '../options.js';
import { createDefaultRecipe } from './default-recipe.js';
import { createPaperRecipe } from './paper-recipe.js';
import type { Recipe } from './recipe.js';

const RECIPES = { default: createDefaultRecipe, paper: createPaperRecipe };

export function createRecipe(settings: DesignSettings): Recipe {
  const { recipe, factors, encoder } = settings;
  if (factors && recipe !== 'paper')
    throw new FewlabelError('INVALID_OPTION', messages.factorsNeedPaperRecipe());
  if (encoder && recipe === 'paper')
    throw new FewlabelError('INVALID_OPTION', messages.encoderNeedsDefaultRecipe());
  return RECIPES[recipe](settings);
}
