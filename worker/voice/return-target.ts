/** The edge target that returns to the node that a global interrupted. */
export const RETURN = "$return";
