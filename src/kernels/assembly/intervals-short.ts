// The interval search for up to 16 bounds of up to 255 levels, where a box fits in one register.
/* @global */ export const LEVEL_BYTES: usize = 1;
/* @global */ export const IS_ONE_REGISTER = true;

export * from './intervals/exports';
