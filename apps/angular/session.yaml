state:
  ships: [{id: 1, name: Beagle}, {id: 2, name: Endurance}]
routes:
  /api/ships: {collection: /ships, after: 100ms}
