// The server's JSON for shops and deals. A deal is a story that is also pushed to phones when it goes live.

/** A place from which deals are posted, with the limits on its retailer. */
type Shop = Point & {
  id: string;
  title: string;
  /** The shop's own size, in metres. */
  radius: number;
  /** The retailer's name, as readers see it. */
  publisher?: string;
  city?: string;
  /** The id of the retailer's account. Empty means that only editors post from the shop. */
  owner: string;
  /** The most deals in a day. */
  daily_deals: number;
  /** The widest that a deal may be, in metres. */
  largest_radius: number;
  priority: number;
  /** The delivery routes that the retailer may choose: see deal-routes.js. */
  routes: string[];
  version?: number;
};

/** An account that can be given a shop. */
type Retailer = { id: string; name: string };

/** How many phones a deal has reached at each step, from its audience to the till. */
type Funnel = {
  targeted: number;
  /** The pushes that Apple's push service accepted. */
  accepted: number;
  /** The phones that have not been tried yet, or have left the audience. */
  waiting: number;
  /** The phones that were not told, by who decided so and why. */
  withheld: { by: string; explanation: string; count: number }[];
  shown: number;
  opened: number;
  redeemed: number;
  /** True if the counts are rounded down to ten, as a retailer's are. */
  is_rounded?: boolean;
};

type Deal = StoryHead & { funnel: Funnel };
