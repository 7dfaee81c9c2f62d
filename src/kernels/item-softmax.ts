import { wasm } from './compiled/item-softmax.js';
import { copyToKernel, instantiateKernel, type Kernel } from './instantiate.js';

interface ItemSoftmaxKernel extends Kernel {
  allocate(byteCount: bigint): number;
  initialize(itemCount: number, ...arrayPtrs: number[]): void;
  computeLoss(offsetsPtr: number, itemsPtr: number, queryWeightsPtr: number, start: number, end: number): number;
  updateParameters(matchRatesPtr: number, priorInterceptsPtr: number, batchFraction: number, rate: number): void;
}

/** One value for each item, and one for each rule. */
interface ParameterArrays {
  intercepts: Float64Array;
  weights: Float64Array;
}

interface Baskets {
  offsets: Int32Array;
  items: Int32Array;
  /** By basket size: the weight of each of its queries. */
  queryWeights: Float64Array;
}

/** The softmax loss of an item model on the leave-one-out queries of baskets. It holds copies of both. */
export class ItemSoftmax {
  private readonly kernel = instantiateKernel<ItemSoftmaxKernel>(wasm);
  private readonly itemCount: number;
  private readonly ruleCount: number;
  private readonly parameterPtrs: number[];
  private readonly gradientPtrs: number[];
  private readonly basketPtrs: number[];

  constructor(model: ParameterArrays & { starts: Int32Array; consequents: Int32Array }, baskets: Baskets) {
    const { starts, consequents, intercepts, weights } = model;
    this.itemCount = intercepts.length;
    this.ruleCount = weights.length;
    this.parameterPtrs = this.copyArrays(intercepts, weights);
    this.gradientPtrs = this.copyArrays(intercepts, weights);
    this.basketPtrs = this.copyArrays(baskets.offsets, baskets.items, baskets.queryWeights);
    this.kernel.initialize(
      this.itemCount,
      ...this.copyArrays(starts, consequents),
      ...this.parameterPtrs,
      ...this.gradientPtrs,
    );
  }

  /** Returns the loss of the rows in [`start`, `end`), and computes its gradients. */
  computeLoss(start: number, end: number): number {
    const [offsetsPtr, itemsPtr, queryWeightsPtr] = this.basketPtrs;
    return this.kernel.computeLoss(offsetsPtr, itemsPtr, queryWeightsPtr, start, end);
  }

  /** Returns a function that takes an AdaGrad step along the last gradients, which cover `batchFraction` of the rows. */
  createOptimizer(
    matchRates: Float64Array,
    priorIntercepts: Float64Array,
    batchFraction: number,
  ): (rate: number) => void {
    const [matchRatesPtr, priorInterceptsPtr] = this.copyArrays(matchRates, priorIntercepts);
    return (rate) => this.kernel.updateParameters(matchRatesPtr, priorInterceptsPtr, batchFraction, rate);
  }

  readParameters(): ParameterArrays {
    return this.readArrays(this.parameterPtrs);
  }

  readGradients(): ParameterArrays {
    return this.readArrays(this.gradientPtrs);
  }

  private readArrays([interceptsPtr, weightsPtr]: number[]): ParameterArrays {
    const { buffer } = this.kernel.memory;
    return {
      intercepts: new Float64Array(buffer, interceptsPtr, this.itemCount).slice(),
      weights: new Float64Array(buffer, weightsPtr, this.ruleCount).slice(),
    };
  }

  private copyArrays(...arrays: ArrayBufferView[]): number[] {
    return arrays.map((array) => {
      const address = this.kernel.allocate(BigInt(array.byteLength));
      copyToKernel(this.kernel, address, array);
      return address;
    });
  }
}
