reference: reference.picky
shapes:
  x: [..., width]
  tables: [entries]
  picks: [width]
indexes:
  picks: {into: tables}
ranks: [1, 2, 3, 4]
values: {offset: [2]}
attributes: {secret: 0}
refused:
  - attributes: {mode: unheard_of}
  - dtypes: {picks: int64}
unreachable_keys:
  3: only for a chip without vector cores
