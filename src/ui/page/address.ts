/** What the reader has chosen lies in the page's address, so that it outlasts a reload and can be sent. */
import { createContext } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

const PARTS = ['period', 'q', 'file', 'mistake', 'session', 'event'] as const;

export type Place = Partial<Record<(typeof PARTS)[number], string>>;

export interface Address {
  place: Place;
  hrefOf: (change: Place) => string;
  /** A step that Back undoes. */
  go: (change: Place) => void;
  /** No step of its own, as for a letter that is typed. */
  replace: (change: Place) => void;
}

export const AddressContext = createContext<Address>({
  place: {},
  hrefOf: fragmentOf,
  go: () => undefined,
  replace: () => undefined,
});

export function useAddress(): Address {
  const [place, setPlace] = useState(currentPlace);
  // A plain effect waits for the first paint, and would miss a Back that comes before it.
  useLayoutEffect(() => addEventListener('hashchange', () => setPlace(currentPlace())), []);
  return useMemo(() => {
    const move = (how: 'pushState' | 'replaceState') => (change: Place) => {
      history[how](null, '', fragmentOf({ ...currentPlace(), ...change }));
      setPlace(currentPlace());
    };
    const hrefOf = (change: Place) => fragmentOf({ ...place, ...change });
    return { place, hrefOf, go: move('pushState'), replace: move('replaceState') };
  }, [place]);
}

function currentPlace(): Place {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(PARTS.map((part) => [part, given.get(part) ?? undefined]));
}

function fragmentOf(place: Place): string {
  const parts = PARTS.flatMap((part) => (place[part] ? [[part, place[part]]] : []));
  // Going to an empty fragment scrolls the page to its top.
  return `#${new URLSearchParams(parts).toString() || 'all'}`;
}
