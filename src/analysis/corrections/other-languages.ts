/** The cues of `cues.ts` in other languages: what rejects, forbids, redirects or owns up. */

/** Each list holds alternatives. These scripts have no word boundaries that a pattern could use. */
const UNSPACED = {
  rejects: `
    違い[まて] 違う ちがう ちがいま 間違[いえっ] まちが 誤り そうじゃ そうではな おかしい ダメ だめで ^いいえ ^いや、 元に戻 戻して 取り消 勝手に
    言った(?:はず|のに|よね|でしょ) 頼んでな [抜漏]けて 漏れて 忘れて[いるま] 直って[いな] 治って[いな]
    不对 不對 错了 錯了 不是(?:这|這|让|讓|要|说|說|我) 有误 有誤 不正确 不正確 ^不[，,。行] 撤销 撤銷 回滚 改回 恢复原 还原 我说的 我說的
    我的意思 你(?:忘|漏|没有?|沒有?|怎么|为什么|為什麼) 谁让你 没让你 不应该 不應該
    ^아니 그게\\s아니 틀렸 틀린 잘못 되돌려 원래대로 롤백 빠졌 빠뜨 말했잖 라고\\s했`,
  persists: `
    (?:まだ|いまだ|未だ|相変わらず|依然).{0,30}(?:ない|ません|エラー|失敗|まま) 変わ(?:って(?:い?ない|いません)|りません|らない)
    (?:还是|還是|仍然|依然|依旧|又).{0,15}(?:不|没|沒|错|錯|失败|失敗|一样|一樣|问题|問題) 没有?(?:生效|变化|解决|效果)
    (?:아직|여전히|또).{0,30}(?:안|않|오류|에러|실패|그대로)`,
  redirects: `
    ではなく じゃなく でなく ないで(?:く|下|ほ|欲|ね|。|$) ないように やめて 不要[でな] いらない 要らない 必要[はが]?(?:ない|ありません) べきで 代わりに すぎ[るま] 過ぎ[るま]
    不要 不用 不需要 没必要 别[用改加删再写动] 別[用改加刪再寫動] 而不是 而是 应该是 應該是 不能 太.{1,4}了
    말고 지\\s?마 아니라 대신 필요\\s?없 너무`,
  doubts: `
    ではない(?:の)?で(?:しょう|す)か (?:なりま|ありま|いま)せんか [良よい]いのですか 本当に なぜ なんで どうして ように?なりました くなりました できません されません されない
    确定吗 为什么 為什麼 怎么(?:又|还|没) 不是.{1,20}[吗嗎] 应该 應該 不(?:显示|工作|生效)
    왜\\s 맞아\\? 않나 안\\s?[돼되]`,
  admits: `
    申し訳 すみません すいません 失礼しました ごめん 私の(?:誤|ミス|間違|勘違) 見落と 勘違い 誤解 おっしゃる(?:通|とお)り ご指摘
    抱歉 对不起 對不起 不好意思 我(?:理解错|搞错|弄错|误解|疏忽|的错) [你您]说得对 [你您]說得對
    죄송 미안 제\\s실수 제가\\s(?:잘못|놓) 말씀이\\s맞 맞습니다`,
  concedes: '指摘 確かに その通り 确实 確實 没错 지적',
};

const SPACED = {
  rejects: `
    ^нет ^не\\sто не\\sтак неверно неправильно откати верни отмени я\\s(?:же\\s)?(?:сказал|говорил|просил)а? ты\\s(?:забыл|сломал|не) зачем\\sты
    ^nein falsch rückgängig stimmt\\snicht du\\shast\\s.{1,40}vergessen
    está\\smal incorrect[oa] equivocad[oa] deshaz revierte te\\sdije olvidaste
    ^não errad[oa] desfaça desfaz reverta esqueceu
    ^non, c'est\\sfaux annule tu\\sas\\soublié pas\\sça sbagliat[oa]`,
  persists: `
    вс[её]\\s(?:ещ[её]|равно) опять по-прежнему immer\\snoch noch\\simmer sigue\\s(?:sin|fallando|igual) todavía\\sno aún\\sno
    ainda\\snão continua\\s(?:com|dando) toujours\\spas ancora\\snon`,
  redirects: `
    не\\s(?:надо|нужно|используй|делай|трогай) вместо а\\sне слишком stattdessen statt sondern bitte\\s(?:nicht|keine?n?)
    en\\s(?:vez|lugar)\\sde no\\s(?:uses|hagas|toques|quiero) em\\svez\\sde ao\\sinvés não\\s(?:use|faça|quero) au\\slieu\\sde plutôt n'utilise\\spas invece`,
  doubts:
    'не\\sработает почему funktioniert\\snicht warum no\\sfunciona não\\sfunciona ne\\s(?:marche|fonctionne)\\spas non\\sfunziona',
  admits: `
    извини(?:те)? прошу\\sпрощения моя\\sошибка вы\\sправы ты\\sправ entschuldig(?:e|ung) mein\\sfehler du\\shast\\srecht
    disculpa perdón lo\\ssiento tienes\\srazón desculp[ae] tem\\srazão désolé tu\\sas\\sraison vous\\savez\\sraison hai\\sragione`,
  concedes: 'верно stimmt cierto verdade effectivement',
};

type Cue = keyof typeof UNSPACED;

const OF_PROMPT = { rejects: 2, persists: 2, redirects: 1.5, doubts: 1 };
const OF_ANSWER = { admits: 2, concedes: 1 };
const LETTER = String.raw`[a-zà-ÿа-яё]`;

const patterns = new Map<Cue, RegExp>();

function has(cue: Cue, text: string): boolean {
  const anyOf = (list: string) => list.trim().split(/\s+/).join('|');
  const pattern =
    patterns.get(cue) ??
    new RegExp(`${anyOf(UNSPACED[cue])}|(?<!${LETTER})(?:${anyOf(SPACED[cue])})(?!${LETTER})`);
  patterns.set(cue, pattern);
  return pattern.test(text);
}

/** Takes lower case. */
export function weightInOtherLanguages(said: string): number {
  const cues = Object.keys(OF_PROMPT) as (keyof typeof OF_PROMPT)[];
  return cues.reduce((sum, cue) => sum + (has(cue, said) ? OF_PROMPT[cue] : 0), 0);
}

/** Takes lower case. */
export function weightOfAnswerInOtherLanguages(opening: string): number {
  if (has('admits', opening)) return OF_ANSWER.admits;
  return has('concedes', opening) ? OF_ANSWER.concedes : 0;
}
