import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { closeDetail, selectedMeasure, selectedPair, selectedRule } from '../../study-state.js';
import { MeasureDetail, PairDetail } from './measure.js';
import { RuleDetail } from './rule.js';

/** A non-modal side panel. It takes focus, closes on Escape and then restores the focus. */
function Drawer({ title, subject, children }: { title: string; subject: unknown; children: ComponentChildren }) {
  const drawer = useRef<HTMLElement>(null);
  const previousFocus = useRef<HTMLElement | null>(null);
  useEffect(() => {
    const focused = document.activeElement as HTMLElement | null;
    if (!drawer.current?.contains(focused) && focused !== document.body) previousFocus.current = focused;
    drawer.current?.focus({ preventScroll: true });
    drawer.current?.scrollTo(0, 0);
  }, [subject]);
  useEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent) => {
      if (key === 'Escape' && !document.querySelector('dialog[open]')) closeDetail();
    };
    addEventListener('keydown', closeOnEscape);
    return () => {
      removeEventListener('keydown', closeOnEscape);
      previousFocus.current?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <aside class="drawer stack" aria-label={title} tabIndex={-1} ref={drawer}>
      <header>
        <h2>{title}</h2>
        <button type="button" onClick={closeDetail}>
          Close
        </button>
      </header>
      {children}
    </aside>
  );
}

/** The drawer for the selected rule, measure or pair of measures. */
export function DetailDrawer() {
  const [ruleIndex, measure, pair] = [selectedRule.value, selectedMeasure.value, selectedPair.value];
  if (ruleIndex === undefined && !measure && !pair) return null;
  return (
    <Drawer title={pair ? 'Two measures' : measure ? 'Measure' : 'Rule'} subject={ruleIndex ?? measure}>
      {ruleIndex !== undefined && <RuleDetail ruleIndex={ruleIndex} />}
      {measure && <MeasureDetail id={measure} />}
      {pair && <PairDetail pair={pair} />}
    </Drawer>
  );
}
