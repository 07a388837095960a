import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../base/text.js';
import { groupedBy } from '../../insight/counting.js';
import type { Period } from '../../insight/report/data.js';
import { AddressContext } from './address.js';
import { Path } from './marked.js';
import { Card, Empty, jumpTo, Rows } from './parts.js';
import { SESSIONS } from './sessions.js';

type HotFile = Period['hotFiles'][number];

interface Area {
  name: string;
  file?: HotFile;
  children?: Area[];
}

const HEIGHTS = { least: 160, most: 420, perFile: 20 };
const GAP = 3;
const FOLDER_LABEL_HEIGHT = 20;
/** In a lower folder, the label would leave its files no room. */
const LOWEST_WITH_LABEL = 44;
/** Names are wide and low, so the boxes are laid out as squares and then stretched. */
const STRETCH = 2.5;
/** Pixels of width for each file, so that a small window shows fewer and can still name them. */
const WIDTH_PER_FILE = 34;
const HEAT_LEVELS = 4;

/** On a narrower screen the boxes would cut most names, so there it is a list. */
const NARROWEST_MAP = 600;

interface Props {
  files: readonly HotFile[];
  onPick: (path: string) => void;
}

export function HotFiles({ files }: Pick<Props, 'files'>) {
  const { go } = useContext(AddressContext);
  const container = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      // A new height at once would be a change that the observer has not seen.
      requestAnimationFrame(() => setWidth(entry?.contentRect.width ?? 0));
    });
    if (container.current) observer.observe(container.current);
    setWidth(container.current?.clientWidth ?? 0);
    return () => observer.disconnect();
  }, []);
  const onPick = (file: string) => {
    go({ file, mistake: undefined, q: undefined });
    jumpTo(SESSIONS);
  };
  const Shown = width < NARROWEST_MAP ? FileList : FileMap;
  return (
    <Card title="Hot files" about="By the sessions that changed each. Pick one to list them.">
      <div ref={container}>
        {files.length === 0 ? (
          <Empty>No file was changed.</Empty>
        ) : (
          <Shown files={files} onPick={onPick} width={width} />
        )}
      </div>
    </Card>
  );
}

function aboutOf({ path, sessions, people }: HotFile): string {
  return `${path}: ${counted(sessions, 'session')}, ${counted(people, 'person', 'people')}`;
}

function FileList({ files, onPick }: Props) {
  const row = (file: HotFile) => (
    <button
      class="file-row lead with-bar"
      style={{ '--part': file.sessions / (files[0]?.sessions ?? 1) }}
      title={aboutOf(file)}
      onClick={() => onPick(file.path)}
    >
      <Path path={file.path} /> <b>{file.sessions}</b>
    </button>
  );
  return <Rows items={files} atOnce={8} row={row} />;
}

/** A box a file, sized by the sessions that changed it, within a box for its folder. */
function FileMap({ width, ...props }: Props & { width: number }) {
  const [pointedAt, setPointedAt] = useState<HotFile>();
  const files = props.files.slice(0, Math.floor(width / WIDTH_PER_FILE));
  const height = Math.min(HEIGHTS.most, Math.max(HEIGHTS.least, HEIGHTS.perFile * files.length));
  const most = files[0]?.sessions ?? 1;
  return (
    <>
      <div class="file-map" style={{ height: `${height}px` }}>
        {laidOut(files, width, height).map((box) => {
          const { name, file } = box.data;
          if (!file) {
            if (box.y1 - box.y0 < LOWEST_WITH_LABEL) return null;
            return (
              <div key={`${name}/`} class="folder" style={placeOf(box)} title={name}>
                <bdi>{name}</bdi>
              </div>
            );
          }
          return (
            <button
              key={file.path}
              class={`file heat-${Math.ceil((HEAT_LEVELS * file.sessions) / most)}`}
              style={placeOf(box)}
              title={aboutOf(file)}
              onFocus={() => setPointedAt(file)}
              onPointerEnter={() => setPointedAt(file)}
              onClick={() => props.onPick(file.path)}
            >
              <span>
                {name.split(/(?=[._-])/).flatMap((piece, at) => [piece, <wbr key={at} />])}
              </span>{' '}
              <b>{file.sessions}</b>
            </button>
          );
        })}
      </div>
      <p class="quiet caption">{pointedAt && aboutOf(pointedAt)}</p>
    </>
  );
}

function laidOut(files: readonly HotFile[], width: number, height: number) {
  const folderOf = ({ path }: HotFile) => path.split('/').slice(0, -1).join('/') || '/';
  const children = groupedBy(files, folderOf).map(([name, members]) => ({
    name,
    children: members.map((file) => ({ name: file.path.split('/').at(-1) ?? '', file })),
  }));
  const root = hierarchy<Area>({ name: '', children })
    .sum(({ file }) => file?.sessions ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layout = treemap<Area>()
    .size([width / STRETCH, height])
    .paddingTop(({ depth, y0, y1 }) =>
      depth === 1 && y1 - y0 >= LOWEST_WITH_LABEL ? FOLDER_LABEL_HEIGHT : 0,
    );
  return layout(root).descendants().slice(1);
}

function placeOf({ x0, x1, y0, y1 }: HierarchyRectangularNode<Area>) {
  const [left, width] = [x0 * STRETCH, (x1 - x0) * STRETCH - GAP];
  return { left: `${left}px`, top: `${y0}px`, width: `${width}px`, height: `${y1 - y0 - GAP}px` };
}
