// Invented rows, the same on every load. Regions and products are those of examples/shop.

let seed = 2025;
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));

const regions = Object.entries({ North: 9, South: 7, West: 5, East: 4 });
const channels = Object.entries({ search: 3, direct: 2, newsletter: 1 });
const carriers = Object.entries({ Heron: 4, Swift: 3, Tortoise: 7 });
const products = [
  ...['Fern', 'Cactus', 'Monstera', 'Olive tree', 'Clay pot', 'Glazed pot', 'Hanging basket'],
  ...['Trowel', 'Shears', 'Watering can', 'Herb seeds', 'Wildflower mix'],
];

export const LAST_DAY = '2025-12-31';

/** Gardeners are busiest in May. */
const days = Array.from({ length: 365 }, (_, at) => ({
  day: new Date(Date.UTC(2025, 0, 1 + at)).toISOString().slice(0, 10),
  season: 1 + 0.45 * Math.cos((2 * Math.PI * (at - 135)) / 365),
}));

export const visits = days.flatMap(({ day, season }) =>
  regions.flatMap(([region, size]) =>
    channels.map(([channel, share]) => ({
      day,
      region,
      channel,
      visits: Math.round(size * share * season * (0.2 + 0.3 * random())),
    })),
  ),
);

export const stock = products.map((product, at) => ({
  product_id: at + 1,
  product,
  shelf: `BAY-${between(1, 9)}`,
  units: between(0, 120),
  minimum: 10 * between(2, 4),
}));

export const deliveries = days.flatMap(({ day }, at) =>
  carriers.map(([carrier, slowest], turn) => ({
    parcel: `PX-${10_000 + at * carriers.length + turn}`,
    day,
    region: regions[between(0, regions.length - 1)]?.[0],
    carrier,
    days: between(1, slowest),
    cost: (between(390, 1290) / 100).toFixed(2),
  })),
);
