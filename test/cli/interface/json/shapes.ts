/** The names in these are data, and not fields. */
const TABLES = /\.(tools|file_history|changes\.summary|models)$|^learn import \.wouldHaveStopped$/;
const SCALARS = ['string', 'number', 'boolean'];
const UNFILLED = ['null', 'empty array', 'empty object'];

function typeOf(value) {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value;
  const type = Array.isArray(value) ? 'array' : 'object';
  return Object.keys(value).length === 0 ? `empty ${type}` : type;
}

/** A command's whole output is at its label and a space. */
const placeOf = (name) => (/ [.[]/.test(name) ? name : `${name} `);
const isWithin = (place, outer) =>
  place.startsWith(outer) && /^($|[.[])/.test(place.slice(outer.length));
const filledTypes = (types) => [...types].filter((type) => !UNFILLED.includes(type));

/** What was seen at each place, such as `sync .remotes[].url`, over any number of outputs. */
export class Shapes {
  /** By place. */
  types = new Map();
  /** By place, the fields that every object there had. */
  constantFields = new Map();

  /** `shared` lists, by a place, the other places that have its shape. */
  constructor(shared) {
    this.copies = Object.entries(shared).flatMap(([original, copies]) =>
      copies.map((copy) => ({ original: placeOf(original), copy: placeOf(copy) })),
    );
  }

  /** Returns the output. */
  add(label, output) {
    this.visit(placeOf(label), output);
    return output;
  }

  /** A `<label> <path>: <type>` line for each field. */
  names() {
    return [...this.types].flatMap(([place, types]) =>
      SCALARS.filter((type) => types.has(type)).map((type) => `${place}: ${type}`),
    );
  }

  /** The places that were only seen empty or null, as were all that share their shape. */
  neverFilled() {
    const places = [...this.types.keys()];
    const filled = places.filter((place) => filledTypes(this.types.get(place)).length > 0);
    const known = new Set(filled.map((place) => this.originalOf(place)));
    return places.filter((place) => !known.has(this.originalOf(place))).sort();
  }

  /** A copy may add fields. It must have those that its original always has, and the same types. */
  disagreements() {
    return this.copies.flatMap(({ original, copy }) => {
      const unseen = [original, copy].filter((place) => !this.types.get(place)?.has('object'));
      if (unseen.length > 0) return unseen.map((place) => `${place} was never an object`);
      return [...this.types.keys()]
        .filter((place) => isWithin(place, copy))
        .flatMap((place) => this.differences(place, original + place.slice(copy.length)));
    });
  }

  differences(place, original) {
    const expected = filledTypes(this.types.get(original) ?? []);
    if (expected.length === 0) return [];
    const otherTypes = filledTypes(this.types.get(place)).filter(
      (type) => !expected.includes(type),
    );
    const required = this.constantFields.has(place) ? this.constantFields.get(original) : [];
    const missing = (required ?? []).filter((field) => !this.types.has(`${place}.${field}`));
    return [
      ...otherTypes.map((type) => `${place} is a ${type}, unlike ${original}`),
      ...missing.map((field) => `${place} lacks "${field}", unlike ${original}`),
    ];
  }

  originalOf(place) {
    const next = this.copies
      .filter(({ copy }) => isWithin(place, copy))
      .map(({ original, copy }) => original + place.slice(copy.length))
      .find((candidate) => this.types.has(candidate));
    return next === undefined ? place : this.originalOf(next);
  }

  visit(place, value) {
    const type = typeOf(value);
    this.types.set(place, new Set(this.types.get(place)).add(type));
    if (type === 'array') {
      for (const item of value) this.visit(`${place}[]`, item);
    } else if (type === 'object' && TABLES.test(place)) {
      for (const entry of Object.values(value)) this.visit(`${place}.*`, entry);
    } else if (type === 'object') {
      const soFar = this.constantFields.get(place) ?? Object.keys(value);
      const constant = soFar.filter((field) => field in value);
      this.constantFields.set(place, constant);
      for (const [name, field] of Object.entries(value)) this.visit(`${place}.${name}`, field);
    }
  }
}
