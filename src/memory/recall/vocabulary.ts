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

/** The like of those in Japanese, Chinese and Korean, where each pair of characters is a term. */
const COMMON_UNSPACED = `ファイル コード テスト エラー コマンド データ ユーザー ブランチ コミット チェック
  プロジェクト メッセージ 追加 変更 修正 削除 作成 実行 確認 使用 設定 関数 変数 必要 場合 問題 実装 処理
  更新 表示 説明 対応 名前 内容 方法 部分 全部 今日 文件 代码 测试 错误 命令 数据 用户 分支 提交 项目 添加
  增加 修改 修复 删除 创建 运行 执行 检查 设置 配置 函数 变量 问题 实现 处理 显示 解释 功能 名字 时候 需要
  必须 应该 可以 可能 能够 如果 因为 所以 但是 然后 否则 所有 已经 现在 出现 进行 直接 之前 之后 以后 继续
  파일 코드 테스트 오류 에러 명령 데이터 추가 변경 수정 삭제 실행 확인 사용 설정 함수 필요 문제`;

/** Search drops only English grammar, since these are words in other languages. */
const GRAMMAR = `al como con cuando de del el ella en es esa ese eso esta este esto hay la las lo los mas
  muy nunca para pero por porque que se si siempre sin sobre su sus todo un una uno ya
  ao aos da das dos ela ele em essa esse isso mais na nao nas nem nos ou pela pelo pra sem sempre ser um uma
  aber als auch auf aus bei bitte dann dass dem den der des die diese dieser doch ein eine einem einen einer
  fur hat ich im immer ist kann mal mit muss nach nicht nie noch nur oder sich sie sind sonst und uns
  vom von vor wenn werden wie wir wird zu zum zur
  au aux avec ce ces cette dans du elle est et il jamais je le les ne nous par pas pour qui sans sont sur
  toujours tu une vous che della di gli non per questo sono`;
const GRAMMAR_CYRILLIC = `а без бы в все вы да для до если же за и из или к как мы на не нет но о от по при с так то только у что это я`;

/** A pair of characters with one of these spans two words, or is an ending. */
const PARTICLE =
  /[をはがのにでともへすしなかたてるれ的了是在我你他它们这那个些吗呢吧啊把被和与或也都就还很不没有请帮给让要会么一下]|.[을를은는이가에의도요다줘해하고면서]|하./u;
const HIRAGANA = /[\u3041-\u309f]/;
const KANA_OR_THAI = /[\u30a1-\u30ff\u0e00-\u0e7f]/;

const EVERYDAY_WEIGHT = 0.1;
const COMMON_WEIGHT = 0.3;
/** These scripts spell sounds, so it takes several pairs to make a word. */
const SYLLABLES_WEIGHT = 0.35;

export function usualWords(): string[] {
  return `${EVERYDAY} ${COMMON}`.split(/\s+/);
}

/** From 0, for grammar, to 1, which is for a term that may well name a subject. */
export function termWeigher(): (term: string) => number {
  const [everyday, grammar, common] = [setOf(EVERYDAY), setOf(GRAMMAR), setOf(COMMON)];
  // Reading those lists takes milliseconds, which a hook feels.
  let inOtherScripts: ((term: string) => number) | undefined;
  return (term) => {
    if (/[\u0080-\uffff]/.test(term)) return (inOtherScripts ??= otherScriptsWeigher())(term);
    if (grammar.has(term)) return 0;
    if (everyday.has(term) || /^(\d{1,2}|[a-z])$/.test(term)) return EVERYDAY_WEIGHT;
    return common.has(term) ? COMMON_WEIGHT : 1;
  };
}

function otherScriptsWeigher(): (term: string) => number {
  const [grammar, common] = [setOf(GRAMMAR_CYRILLIC), setOf(COMMON_UNSPACED)];
  return (term) => {
    if (grammar.has(term) || PARTICLE.test(term)) return 0;
    if (HIRAGANA.test(term)) return EVERYDAY_WEIGHT;
    const share = KANA_OR_THAI.test(term) ? SYLLABLES_WEIGHT : 1;
    return share * (common.has(term) ? COMMON_WEIGHT : 1);
  };
}

function setOf(words: string): Set<string> {
  return new Set(termsOf(words));
}
