import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { plainText } from "./file-text.ts";
import { type LineMark, lineMarks, markLines, scrollToLine } from "./line-marks.ts";
import { commonSetup } from "./setup.ts";

export interface Shown {
  path: string;
  text: string;
  /** The text to show a diff against. */
  against?: string;
  /** The first and last line to point out. */
  lines?: [number, number] | null;
}

type Replacement = { from: number; to: number; insert: string };

/** A read-only file or diff, whose text may change under it. */
export class Viewer {
  private readonly view = new EditorView();
  private shown: Shown | null = null;

  get element(): HTMLElement {
    return this.view.dom;
  }

  show(shown: Shown): void {
    const { view, shown: last } = this;
    const text = plainText(shown.text);
    const isOther = last?.path !== shown.path || last.against !== shown.against;
    if (isOther) view.setState(stateOf(shown, text));
    else if (last.text !== shown.text) this.follow(shown, difference(plainText(last.text), text));
    this.shown = shown;

    const [first, end] = shown.lines ?? [1, 0];
    const marks = Array.from({ length: end - first + 1 }, (_, at): LineMark => ({ line: first + at, tone: "part" }));
    // A part that an edit has only pushed down must not take the view away from that edit.
    const moved = isOther || (last.text === shown.text && first !== (last.lines?.[0] ?? 1));
    view.dispatch(
      markLines(view.state, shown.against === undefined ? marks : []),
      moved ? scrollToLine(view.state, first) : {},
    );
  }

  /** Takes a change, and keeps it in sight. */
  private follow(shown: Shown, change: Replacement): void {
    const { view } = this;
    if (shown.against === undefined) view.dispatch({ changes: change });
    else {
      // A diff folds its unchanged lines only once, and the change may lie among them.
      const { scrollTop } = view.scrollDOM;
      view.setState(stateOf(shown, plainText(shown.text)));
      view.scrollDOM.scrollTop = scrollTop;
    }
    view.dispatch({ effects: EditorView.scrollIntoView(change.from, { yMargin: 28 }) });
  }
}

function stateOf({ path, against }: Shown, doc: string): EditorState {
  const diff = (original: string): ReturnType<typeof unifiedMergeView> =>
    unifiedMergeView({ original, mergeControls: false, collapseUnchanged: { margin: 3, minSize: 6 } });
  return EditorState.create({
    doc,
    extensions: [
      commonSetup(path, `Output: ${path}`),
      EditorState.readOnly.of(true),
      // No keyboard slides up on a phone.
      EditorView.contentAttributes.of({ inputmode: "none" }),
      lineMarks,
      against === undefined ? [] : diff(plainText(against)),
    ],
  });
}

/** The one replacement that turns `before` into `after`. */
function difference(before: string, after: string): Replacement {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
