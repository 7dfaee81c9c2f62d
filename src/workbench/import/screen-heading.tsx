import { useLayoutEffect, useRef } from 'preact/hooks';
import { importMode } from '../store.js';

/** The heading of an import screen. It takes the focus, since the control that opened the screen is gone. */
export function ScreenHeading({ children }: { children: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  // There is no `importMode` when the page has just loaded.
  useLayoutEffect(() => void (importMode.value && heading.current?.focus()), []);
  return (
    <h1 ref={heading} class="screen-heading" tabIndex={-1}>
      {children}
    </h1>
  );
}
