export const createElseEdge = (from: string, to: string) => ({ from, to, type: "else" });
export const createErrorEdge = (from: string, to: string) => ({ from, to, type: "error" });
