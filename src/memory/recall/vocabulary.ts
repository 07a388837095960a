/**
 * How little some words say about a subject. A team's notes are too few to show that: among thirty,
 * "command" is as rare as "webhook".
 */
import { termsOf } from '../../base/terms.js';

/** Nearly every request to a coding agent has some of these. */
const EVERYDAY = `actually add already another anything avoid back bad better both change check code
  come create different do done each either else error even ever every everything file find first fix
  function get give go good help instead issue keep know last later less line little look lot make
  many may maybe mean much need new next nothing often old one own prefer problem project put really
  remove repo right run same say second see seem set several show since something still sure take
  tell thing think three through time try two until update use want way well whether while without
  work write wrong yet`;

/** Any program has these, and any day's talk about one. One alone is no sign of a subject. */
const COMMON = `able accept access action active agent allow api app append apply argument array ask
  attribute automatic available base batch behavior behaviour begin big block body break bring broken
  branch bug build call case cause class clean clear cli client close command comment commit common
  compare complete component condition config configuration connect contain content context continue
  convert copy correct count current custom cut data day debug default define delete depend
  description design detail dev develop diff direct directory disable display doc document drop early
  easy edit empty enable end entry environment event exact example exist exit expect explain fail
  failure false fast feature field fill filter final flag flow folder follow form format full general
  generate git github global group hand handle happen hard head high hold hook id idea ignore
  implement import improve include index info information initial input inside install instance
  interface item job json key kind large leave level library limit link list live load local log
  logic long loop low main manual map master match merge message method miss mode model module move
  multiple name null number object open operation option order output package page parameter
  parse part pass path pattern place plan point possible pr print process program prompt property
  provide pull push question quick read ready real reason record refactor reference reject rename
  repeat replace report repository request require reset resolve response result return review root
  row rule save script search section select send separate server service session setting setup
  share short side simple single size skip slow small source specific split src start state status
  step stop store string structure support switch system table target task team temporary test text
  tool top track true turn type unit user valid value variable verify version view wait warning word`;

const EVERYDAY_WEIGHT = 0.1;
const COMMON_WEIGHT = 0.3;

/** From 0 to 1, which is for a term that may well name a subject. */
export function termWeigher(): (term: string) => number {
  const [everyday, common] = [new Set(termsOf(EVERYDAY)), new Set(termsOf(COMMON))];
  return (term) => {
    if (everyday.has(term) || /^(\d{1,2}|[a-z])$/.test(term)) return EVERYDAY_WEIGHT;
    return common.has(term) ? COMMON_WEIGHT : 1;
  };
}
