declare const RULESCOPE_VERSION: string;

/** The package's version, which the build fills in. */
export const version: string = RULESCOPE_VERSION;
