// The page for a story that is not public.
import { preparePage } from "./common.js";

preparePage();
