import type * as GenaiPrices from '@pydantic/genai-prices';
import type { ConditionalPrice, ModelInfo, Provider } from '@pydantic/genai-prices';
import { FAST_SUFFIX, isSameName, nearestRelative, plainName, spellingsOf } from './model-names.js';
import type { Listing } from './prices.js';

const BEDROCK_ID = /^([a-z-]+\.)?anthropic\./;
/** They list the models whose makers' own prices are missing. */
const RESELLERS = ['zai', 'openrouter', 'github-copilot'];
const RUNS_LOCALLY = /^(?:ollama|lm-?studio|llama[.-]?cpp|local)\b|:[\d.]+b\b/i;
const FAST_TIERS = ['fast', 'priority'];
const FREE: Listing = { conditions: [{ prices: { input_mtok: 0, output_mtok: 0 } }] };

/** Finds what a model costs, however it is spelled, or else what its nearest relative does. */
export class PriceCatalog {
  /** `downloaded` is asked before the package's own data, unless that is the newer. */
  constructor(
    private readonly genai: typeof GenaiPrices,
    private readonly downloaded: { providers: readonly Provider[]; isNewer: boolean },
  ) {}

  listingOf(model: string): Listing {
    if (model.endsWith(':free')) return FREE;
    const standardName = model.replace(/-fast$/i, '');
    const standard = this.listed(standardName);
    if (standardName !== model) {
      // To some makers, "fast" names a model and not a mode.
      const own = standard ? this.byMaker(model) : this.listed(model);
      if (own && own.id !== standard?.id) return { conditions: conditionsOf(own) };
    }
    const basis = standard ?? this.relativeOf(standardName);
    if (!basis) return { conditions: [] };
    const conditions = conditionsOf(basis);
    const like = standard ? undefined : basis.id;
    if (standardName === model) return { conditions, like };

    const factor = this.fastFactor(basis);
    if (factor) return { conditions, factor, like: like && like + FAST_SUFFIX };
    const withFastMode = this.makersOf(plainName(basis.id))
      .flatMap(({ models }) => models)
      .filter((each) => this.fastFactor(each));
    const relative = nearestRelative(basis.id, withFastMode);
    if (!relative) return { conditions: [] };
    return { conditions, factor: this.fastFactor(relative), like: relative.id + FAST_SUFFIX };
  }

  private listed(model: string): ModelInfo | undefined {
    return this.byMaker(model) ?? (RUNS_LOCALLY.test(model) ? undefined : this.byReseller(model));
  }

  private byMaker(model: string): ModelInfo | undefined {
    for (const name of spellingsOf(model)) {
      for (const provider of this.makersOf(name)) {
        const found = this.genai.calcPrice({}, name, { provider })?.model;
        if (found && inputRateOf(found) !== undefined) return found;
      }
    }
    return undefined;
  }

  private byReseller(model: string): ModelInfo | undefined {
    const offered = this.offeredByResellers();
    return spellingsOf(model)
      .map((name) => offered.find(({ id }) => isSameName(id, name)))
      .find(Boolean);
  }

  private relativeOf(model: string): ModelInfo | undefined {
    if (RUNS_LOCALLY.test(model)) return undefined;
    const made = pricedModels(this.makersOf(plainName(model)));
    return nearestRelative(model, made) ?? nearestRelative(model, this.offeredByResellers());
  }

  /** How many times the standard price a reply costs in fast mode. */
  private fastFactor(model: ModelInfo): number | undefined {
    const variant = model.price_variants?.find(({ when }) =>
      Object.values(when).some((tier) => FAST_TIERS.includes(tier)),
    );
    const name = model.id + FAST_SUFFIX;
    const offer = variant ?? this.offeredByResellers().find(({ id }) => isSameName(id, name));
    const [fast, standard] = [offer && inputRateOf(offer), inputRateOf(model)];
    return fast && standard ? fast / standard : undefined;
  }

  private offeredByResellers(): ModelInfo[] {
    return pricedModels(RESELLERS.flatMap((id) => this.editionsOf(id)));
  }

  private makersOf(name: string): Provider[] {
    const id = BEDROCK_ID.test(name) ? 'aws' : this.genai.findProvider({ modelId: name })?.id;
    return id === undefined ? [] : this.editionsOf(id);
  }

  private editionsOf(providerId: string): Provider[] {
    const { providers, isNewer } = this.downloaded;
    const editions = [
      providers.find(({ id }) => id === providerId),
      this.genai.findProvider({ providerId }),
    ].filter((edition) => edition !== undefined);
    return isNewer ? editions : editions.reverse();
  }
}

function conditionsOf({ prices }: Pick<ModelInfo, 'prices'>): ConditionalPrice[] {
  return Array.isArray(prices) ? prices : [{ prices }];
}

function inputRateOf(model: Pick<ModelInfo, 'prices'>): number | undefined {
  const rate = conditionsOf(model).at(-1)?.prices.input_mtok;
  return typeof rate === 'object' ? rate.base : rate;
}

function pricedModels(providers: readonly Provider[]): ModelInfo[] {
  return providers.flatMap(({ models }) => models).filter((model) => inputRateOf(model));
}
