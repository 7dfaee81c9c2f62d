import { METHOD_NAMES } from '../../api/views/formatting.js';
import { formatValue } from '../../core/text.js';
import { correlationQuery, customTheta, METHODS, method, resetThresholds, study, tau, theta } from '../study-state.js';
import { createChoiceParam } from '../url-state.js';
import { SegmentedControl, Slider } from './controls.js';
import { ErrorAlert, ProgressIndicator } from './status.js';

export function TauSlider({ label = 'τ: measures agree from |ρ| =' }: { label?: string }) {
  const { value } = tau;
  return (
    <Slider
      label={label}
      min={Math.min(0.5, Math.floor(100 * study.value.correlated.threshold) / 100)}
      max={1}
      step={0.01}
      value={value}
      text={value.toFixed(Math.max(2, String(value).length - 2))}
      onChange={(newValue) => (tau.value = newValue)}
    />
  );
}

/** The slider's value is log10(θ), since the default θ falls with the root of the rule count. Its minimum means 0. */
const MIN_THETA_EXPONENT = -5;

function ThetaSlider() {
  return (
    <Slider
      label="θ: uncorrelated up to |ρ| ="
      min={MIN_THETA_EXPONENT}
      max={0}
      step={0.05}
      value={Math.max(MIN_THETA_EXPONENT, Math.log10(theta.value))}
      text={formatValue(theta.value, 2)}
      onChange={(exponent) =>
        (customTheta.value = exponent > MIN_THETA_EXPONENT ? Number((10 ** exponent).toPrecision(2)) : 0)
      }
    />
  );
}

/** The controls for τ, θ and the correlation method. */
export function ThresholdControls() {
  const { isBusy, progress, error } = correlationQuery.value;
  return (
    <div class="controls toolbar">
      <TauSlider />
      <ThetaSlider />
      <SegmentedControl
        label="Method"
        choices={METHODS.map((id) => [id, METHOD_NAMES[id]] as const)}
        value={method.value}
        onChange={(newValue) => (method.value = newValue)}
      />
      <button type="button" aria-label="Reset τ and θ" onClick={resetThresholds}>
        Reset
      </button>
      {isBusy && <ProgressIndicator label="Correlating" progress={progress} />}
      {error && <ErrorAlert>{error}</ErrorAlert>}
    </div>
  );
}

export const graphKind = createChoiceParam('graph', ['correlated', 'uncorrelated']);

/** Selects CG+ or CG0, for views that display one graph at a time. */
export function GraphKindControl() {
  return (
    <SegmentedControl
      label="Graph"
      choices={[
        ['correlated', 'CG+ (correlated)'],
        ['uncorrelated', 'CG0 (uncorrelated)'],
      ]}
      value={graphKind.value}
      onChange={(newValue) => (graphKind.value = newValue)}
    />
  );
}
