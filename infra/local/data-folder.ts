export const DEFAULT_DATA_FOLDER = ".smilefit";

export const dataFolder = (): string => process.env.SMILEFIT_DATA ?? DEFAULT_DATA_FOLDER;
