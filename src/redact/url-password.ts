const SLASHES = String.raw`:\\?/\\?/`;
const USER = String.raw`[^\s:/?#"'<>[\\]{0,128}`;
const PORT = String.raw`(?:\d{1,5}|\$\{?\w{1,40}\}?|\{\w{1,40}\})[/?#"',)\\]`;
const CLEAR_HOST = String.raw`(?:[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}|localhost|[\w-]{1,63}:\d{1,5})[/?:,;)]`;
const PASSWORD_PART = String.raw`(?:(?!://)[^\s@"\x60]){0,200}`;
// A password may hold @ and /, so it runs to the last @ before something that is clearly a host.
export const URL_PASSWORD = String.raw`${SLASHES}${USER}:(?!${PORT})(?<!\$\{\w{1,80}:)(${PASSWORD_PART}(?:@(?!${CLEAR_HOST})${PASSWORD_PART}){0,4})(?=@[\w[$%{</(])`;
