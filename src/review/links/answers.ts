/** Tells a prompt that says what is wanted from one that only answers the agent or urges it on. */
import { isProcessWord, subjectWords } from '../../analysis/summary/requests.js';
import { wordSet } from '../../base/text.js';
import { asksSomething, itemsNamed } from './proposal.js';

/** Languages that are not here are known by a prompt's length, and by what it follows. */
const ASSENT = wordSet(`
  y yes yea yeah yep yup ok okay sure agreed approved lgtm go proceed continue ja jawohl genau mach
  weiter oui ouais d'accord vas-y continuez sí si sì vale dale claro adelante hazlo continúa sim pode
  continua certo procedi vai tak dobrze ano igen evet tamam devam kyllä да ага давай хорошо ок так
  продолжай ναι نعم כן हाँ हां ya iya lanjut vâng 네 예 응 좋아 좋아요 진행해 계속`);
const UNSPACED_ASSENT =
  /^(?:はい|ええ|うん|お願い|おねがい|それで|進めて|続けて|了解|好的?|是的?|对|可以|行|继续|繼續|ใช่|ตกลง)/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const CHARACTERS_PER_WORD = 2.5;
/** In words. */
const LONGEST = { bare: 5, assent: 16, withItems: 30 };

function agrees(prompt: string): boolean {
  const text = prompt.trim().toLowerCase().replaceAll('’', "'");
  const [first = ''] = /^[\p{L}\p{M}'-]+/u.exec(text) ?? [];
  return ASSENT.has(first) || UNSPACED_ASSENT.test(text) || !/\p{L}/u.test(text);
}

/** `reply` is what the agent said last before it. */
export function leansOnEarlier(prompt: string, reply: string): boolean {
  const length = wordsIn(prompt);
  if (length > LONGEST.withItems) return false;
  if (itemsNamed(prompt, reply).length > 0) return true;
  if (length <= 1 || subjectWords(prompt).every(isProcessWord)) return true;
  if (length <= LONGEST.assent && agrees(prompt)) return true;
  return length <= LONGEST.bare && asksSomething(reply);
}

function wordsIn(text: string): number {
  const unspaced = text.match(UNSPACED)?.length ?? 0;
  const words = text.replace(UNSPACED, ' ').match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
  return words + Math.ceil(unspaced / CHARACTERS_PER_WORD);
}
