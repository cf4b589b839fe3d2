# Mutants that behave as their operator does: no call, on any chip of the SoC, gives another result, status or finding.
# The reasons are model-labelled. docs/mutation.md has the rules, and `--list --all` prints the keys.

- effect: none
  reason: The value is overwritten before it is read.
  mutants: |
    sleep/sleep.h Spin: int64_t now = «0 → 1»;
    binary/tiling.h PlatformOf: Platform platform{device.GetCoreNumAiv(), «0 → 1», 0};
    binary/tiling.h PlatformOf: Platform platform{device.GetCoreNumAiv(), 0, «0 → 1»};
    binary/loop.h uint64_t length_ = «0 → 1»;
    binary/loop.h uint32_t tileElements_ = «0 → 1»;
    plain/plain_tiling.cpp Tile: uint64_t ubBytes = «0 → 1»;
    plain/plain.h uint64_t length_ = «0 → 1»;
    plain/plain.h uint32_t tileElements_ = «0 → 1»;

- effect: none
  reason: The smaller of two equal numbers is either.
  mutants: |
    binary/loop.h Init: length_ = share «< → <=» left ? share : left;
    binary/loop.h Process: const uint32_t count = left «< → <=» tileElements_ ? static_cast<uint32_t>(left) : tileElements_;
    plain/plain.h Init: length_ = left «< → <=» tiling.coreElements ? left : tiling.coreElements;
    plain/plain.h Process: const uint32_t count = left «< → <=» tileElements_ ? static_cast<uint32_t>(left) : tileElements_;

- effect: none
  reason: A copy of one block has no stride, and the last field is reserved.
  mutants: |
    binary/loop.h Exactly: return {1, static_cast<uint32_t>(count * sizeof(T)), «0 → 1», 0, 0};
    binary/loop.h Exactly: return {1, static_cast<uint32_t>(count * sizeof(T)), 0, «0 → 1», 0};
    binary/loop.h Exactly: return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, «0 → 1»};
    plain/plain.h Process: const AscendC::DataCopyExtParams exactly{1, static_cast<uint32_t>(count * sizeof(T)), «0 → 1», 0, 0};
    plain/plain.h Process: const AscendC::DataCopyExtParams exactly{1, static_cast<uint32_t>(count * sizeof(T)), 0, «0 → 1», 0};
    plain/plain.h Process: const AscendC::DataCopyExtParams exactly{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, «0 → 1»};

- effect: none
  reason: Only GetSize reads this length, and the manual forbids only one that is too long.
  mutants: |
    binary/loop.h Init: x_[i].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x[i]) + start, «length_ → - 1»);
    binary/loop.h Init: y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + start, «length_ → - 1»);
    plain/plain.h Init: x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + start, «length_ → - 1»);
    plain/plain.h Init: y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + start, «length_ → - 1»);

- effect: none
  reason: One tensor at most is queued, so a deeper queue is not used.
  mutants: |
    binary/loop.h AscendC::TQue<AscendC::TPosition::VECIN, «1 → 2»> inQueues_[Buffers::kInputs];
    binary/loop.h AscendC::TQue<AscendC::TPosition::VECOUT, «1 → 2»> outQueue_;
    plain/plain.h AscendC::TQue<AscendC::TPosition::VECIN, «1 → 2»> inQueue_;
    plain/plain.h AscendC::TQue<AscendC::TPosition::VECOUT, «1 → 2»> outQueue_;

- effect: none
  reason: The array's length changes only where none of its elements is used.
  mutants: |
    binary/loop.h AscendC::LocalTensor<T> scratch[Buffers::kScratch «> → <» 0 ? Buffers::kScratch : 1];
    binary/loop.h AscendC::LocalTensor<T> scratch[Buffers::kScratch «> → >=» 0 ? Buffers::kScratch : 1];
    binary/loop.h AscendC::LocalTensor<T> scratch[Buffers::kScratch > «0 → 1» ? Buffers::kScratch : 1];
    binary/loop.h AscendC::LocalTensor<T> scratch[Buffers::kScratch > 0 ? Buffers::kScratch : «1 → 0»];
    binary/loop.h AscendC::LocalTensor<T> scratch[Buffers::kScratch > 0 ? Buffers::kScratch : «1 → 2»];
    binary/loop.h AscendC::TBuf<AscendC::TPosition::VECCALC> computeTiles_[kComputeTiles «> → >=» 0 ? kComputeTiles : 1];
    binary/loop.h AscendC::TBuf<AscendC::TPosition::VECCALC> computeTiles_[kComputeTiles > «0 → 1» ? kComputeTiles : 1];
    binary/loop.h AscendC::TBuf<AscendC::TPosition::VECCALC> computeTiles_[kComputeTiles > 0 ? kComputeTiles : «1 → 0»];
    binary/loop.h AscendC::TBuf<AscendC::TPosition::VECCALC> computeTiles_[kComputeTiles > 0 ? kComputeTiles : «1 → 2»];

- effect: none
  reason: The operator has no scratch tile, so this line never runs.
  mutants: |
    binary/loop.h Compute: «tile.scratch[i] = computeTiles_[i].template Get<Computed>() → dropped»;
    binary/loop.h Compute: tile.scratch[«i → + 1»] = computeTiles_[i].template Get<Computed>();
    binary/loop.h Compute: tile.scratch[«i → - 1»] = computeTiles_[i].template Get<Computed>();
    binary/loop.h Compute: tile.scratch[i] = computeTiles_[«i → + 1»].template Get<Computed>();
    binary/loop.h Compute: tile.scratch[i] = computeTiles_[«i → - 1»].template Get<Computed>();

- effect: none
  reason: The sum is written over the second widened input, which Add allows and nothing reads again.
  mutants: |
    binary/loop.h Compute: tile.y = computeTiles_[kComputeTiles - «1 → 2»].template Get<float>();

- effect: none
  reason: 257 / 4 is 64 too.
  mutants: |
    binary/loop.h static constexpr uint32_t kRepeatElements = «256 → 257» / sizeof(Computed);

- effect: none
  reason: Tiling is not called without elements.
  mutants: |
    binary/tiling.h FillTiling: OP_CHECK_IF(inputElements != elements || elements «< → <=» 0,
    binary/tiling.h FillTiling: OP_CHECK_IF(inputElements != elements || elements < «0 → 1»,
    plain/plain_tiling.cpp Tile: const uint64_t blocks = std::max<uint64_t>(«1 → 0», CeilDiv(elements, blockElements));

- effect: none
  reason: Infershape has refused unequal shapes before tiling runs, in aclnn calls and in graphs.
  mutants: |
    binary/tiling.h FillTiling: for (uint32_t index = «0 → 1»; index < Buffers::kInputs; ++index) {
    binary/tiling.h FillTiling: for (uint32_t index = 0; index «< → >» Buffers::kInputs; ++index) {
    binary/tiling.h FillTiling: «OP_CHECK_IF(inputElements != elements || elements < 0, → dropped»
    binary/tiling.h FillTiling: OP_CHECK_IF(inputElements != elements «|| → &&» elements < 0,

- effect: none
  reason: Both inputs have one dtype.
  mutants: |
    binary/tiling.h FillTiling: const auto* description = context->GetInputDesc(«0 → 1»);

- effect: none
  reason: The buffers fit the UB of every chip, so a tile has at least one whole block.
  mutants: |
    floor/tiler.h TileBlocks: return largest == 0 ? «0 → 1» : CeilDiv(shareBlocks, CeilDiv(shareBlocks, largest));
    binary/tiling.h FillTiling: «OP_CHECK_IF(plan.data.tileElements == 0, → dropped»
    binary/tiling.h FillTiling: OP_CHECK_IF(plan.data.tileElements == «0 → 1»,

- effect: none
  reason: The only key is 0, which is the default.
  mutants: |
    sleep/sleep_tiling.cpp TileSleep: «context->SetTilingKey(GET_TPL_TILING_KEY(SLEEP_SCHEDULE)) → dropped»;
    binary/tiling.h Finish: «context->SetTilingKey(tilingKey) → dropped»;
    plain/plain_tiling.cpp Tile: «context->SetTilingKey(GET_TPL_TILING_KEY(PLAIN_SCHEDULE)) → dropped»;

- effect: speed
  reason: Only whether the inputs bypass L2 changes.
  mutants: |
    floor/tiler.h Split: «plan.data.bypassL2 = elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : 0 → dropped»;
    floor/tiler.h Split: plan.data.bypassL2 = «elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : 0 → + 1»;
    floor/tiler.h Split: plan.data.bypassL2 = «elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : 0 → - 1»;
    floor/tiler.h Split: plan.data.bypassL2 = elements «> → <» platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : 0;
    floor/tiler.h Split: plan.data.bypassL2 = elements «> → >=» platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : 0;
    floor/tiler.h Split: plan.data.bypassL2 = elements > platform.l2Bytes «/ → *» (Buffers::kTensors * element.bytes) ? 1 : 0;
    floor/tiler.h Split: plan.data.bypassL2 = elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? «1 → 0» : 0;
    floor/tiler.h Split: plan.data.bypassL2 = elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? «1 → 2» : 0;
    floor/tiler.h Split: plan.data.bypassL2 = elements > platform.l2Bytes / (Buffers::kTensors * element.bytes) ? 1 : «0 → 1»;
    binary/tiling.h PlatformOf: «device.GetCoreMemSize(platform_ascendc::CoreMemType::L2, platform.l2Bytes) → dropped»;
    binary/loop.h Init: if (tiling.bypassL2 «!= → ==» 0) {
    binary/loop.h Init: if (tiling.bypassL2 != «0 → 1») {
    binary/loop.h Init: «x_[i].SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE) → dropped»;

- effect: speed
  reason: A byte of workspace is asked for and not used.
  mutants: |
    sleep/sleep_tiling.cpp TileSleep: *workspaceBytes = «0 → 1»;
    binary/tiling.h Finish: uint64_t workspaceBytes = «0 → 1»)
    plain/plain_tiling.cpp Tile: *workspaceBytes = «0 → 1»;

- effect: speed
  reason: One more tile of UB is set aside, and tiling makes the tiles smaller for it.
  mutants: |
    ceil/ceil_tiling_data.h using CeilBuffers = Elementwise::Buffers< 1, «0 → 1»>;
    floor/floor_tiling_data.h using FloorBuffers = Elementwise::Buffers< 1, «0 → 1»>;
    round/round_tiling_data.h using RoundBuffers = Elementwise::Buffers< 1, «0 → 1»>;
    trunc/trunc_tiling_data.h using TruncBuffers = Elementwise::Buffers< 1, «0 → 1»>;
    unary/unary_tiling_data.h using UnaryBuffers = Elementwise::Buffers< 1, «0 → 1»>;
    binary/binary_tiling_data.h using BinaryBuffers = Elementwise::Buffers< 2, «0 → 1»>;
    binary/layout.h static constexpr uint32_t kScratch = «kScratchCount → + 1»;
    binary/layout.h static constexpr uint32_t kTensors = «kInputs + 1 → + 1»;
    binary/layout.h static constexpr uint32_t kTensors = kInputs + «1 → 2»;
    plain/plain_tiling_data.h constexpr uint32_t kTiles = «2 → 3» * kQueueBuffers;
    plain/plain_tiling_data.h constexpr uint32_t kTiles = «2 * kQueueBuffers → + 1»;

- effect: speed
  reason: Queues have another number of buffers, and these still fit the UB.
  mutants: |
    binary/layout.h constexpr uint32_t kQueueBuffers = «2 → 1»;
    binary/layout.h constexpr uint32_t kQueueBuffers = «2 → 3»;
    binary/loop.h Init: pipe_.InitBuffer(inQueues_[i], «kQueueBuffers → - 1», tiling.bufferElements * sizeof(T));
    plain/plain_tiling_data.h constexpr uint32_t kQueueBuffers = «2 → 1»;
    plain/plain_tiling_data.h constexpr uint32_t kQueueBuffers = «2 → 3»;

- effect: speed
  reason: Tiles are shorter, and DataCopyPad takes any address in global memory.
  mutants: |
    binary/loop.h Init: tileElements_ = «tiling.tileElements → - 1»;
    plain/plain_tiling.cpp Tile: data->tileElements = «static_cast<uint32_t>(tileBlocks * blockElements) → - 1»;
    plain/plain.h Init: tileElements_ = «tiling.tileElements → - 1»;

- effect: speed
  reason: The first cores take one element more. The last core has at least two blocks, so it still starts inside the tensor.
  mutants: |
    binary/loop.h static constexpr uint32_t kBlockElements = «kBlockBytes / sizeof(T) → + 1»;

- effect: speed
  reason: Blocks keep their number of elements, and only the preferred length of a tile changes.
  mutants: |
    floor/sizes.h constexpr uint32_t kBlockBytes = «512 → 513»;

- effect: speed
  reason: Shares or tiles have other lengths. The shares still cover the tensor, and the tiles fit the UB.
  mutants: |
    plain/plain_tiling.cpp constexpr uint64_t kBlockBytes = «512 → 511»;
    plain/plain_tiling.cpp constexpr uint64_t kBlockBytes = «512 → 513»;
    plain/plain_tiling.cpp Tile: const uint64_t blockElements = «kBlockBytes / ge::GetSizeByDataType(description->GetDataType()) → - 1»;
    plain/plain_tiling.cpp Tile: const uint64_t coreBlocks = «CeilDiv(blocks, device.GetCoreNumAiv()) → + 1»;
    plain/plain_tiling.cpp Tile: const uint64_t coreBlocks = CeilDiv(«blocks → + 1», device.GetCoreNumAiv());
    plain/plain_tiling.cpp Tile: const uint64_t tileBlocks = std::min(«coreBlocks → + 1», ubBytes / (NsPlain::kTiles * kBlockBytes));

- effect: speed
  reason: One more core may start, exactly at the tensor's end, and has nothing to do.
  mutants: |
    plain/plain_tiling.cpp Tile: const uint64_t blocks = std::max<uint64_t>(1, CeilDiv(«elements → + 1», blockElements));

- effect: speed
  reason: Another number of cores starts, and the shares are dealt by that number.
  mutants: |
    floor/tiler.h constexpr uint64_t kMinCoreElements = «512 → 511»;
    floor/tiler.h constexpr uint64_t kMinCoreElements = «512 → 513»;
    floor/platform.h constexpr uint64_t kWorthACore = «1024 → 1023»;
    floor/platform.h constexpr uint64_t kWorthACore = «1024 → 1025»;
    floor/platform.h constexpr uint64_t kWorthEachFurtherCore = «256 → 255»;
    floor/platform.h constexpr uint64_t kWorthEachFurtherCore = «256 → 257»;
    floor/platform.h CoresWorthStarting: uint64_t cores = «1 → 0»;
    floor/platform.h CoresWorthStarting: uint64_t cores = «1 → 2»;
    floor/platform.h CoresWorthStarting: while (cores «< → <=» available && elements > cores * Max(kWorthACore, cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores «< → >» available && elements > cores * Max(kWorthACore, cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available «&& → ||» elements > cores * Max(kWorthACore, cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available && elements «> → <» cores * Max(kWorthACore, cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available && elements «> → >=» cores * Max(kWorthACore, cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available && elements > cores «* → /» Max(kWorthACore, cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available && elements > cores * Max(«kWorthACore → + 1», cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available && elements > cores * Max(«kWorthACore → - 1», cores * kWorthEachFurtherCore)) {
    floor/platform.h CoresWorthStarting: while (cores < available && elements > cores * Max(kWorthACore, cores «* → /» kWorthEachFurtherCore)) {
    floor/tiler.h Split: const uint64_t minCoreBlocks = «CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? 1 : 0) → + 1»;
    floor/tiler.h Split: const uint64_t minCoreBlocks = «CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? 1 : 0) → - 1»;
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(«kMinCoreElements → + 1», blockElements) + (elements % blockElements != 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(«kMinCoreElements → - 1», blockElements) + (elements % blockElements != 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, «blockElements → + 1») + (elements % blockElements != 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, «blockElements → - 1») + (elements % blockElements != 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) «+ → -» (elements % blockElements != 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements «% → /» blockElements != 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements «!= → ==» 0 ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != «0 → 1» ? 1 : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? «1 → 0» : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? «1 → 2» : 0);
    floor/tiler.h Split: const uint64_t minCoreBlocks = CeilDiv(kMinCoreElements, blockElements) + (elements % blockElements != 0 ? 1 : «0 → 1»);
    floor/tiler.h Split: «std::max<uint64_t>(1, std::min(blocks / minCoreBlocks, CoresWorthStarting(elements, platform.cores))) → + 1»;
    floor/tiler.h Split: std::max<uint64_t>(«1 → 2», std::min(blocks / minCoreBlocks, CoresWorthStarting(elements, platform.cores)));
    floor/tiler.h Split: std::max<uint64_t>(1, std::min(blocks «/ → *» minCoreBlocks, CoresWorthStarting(elements, platform.cores)));
    floor/tiler.h Split: std::max<uint64_t>(1, std::min(blocks / minCoreBlocks, CoresWorthStarting(«elements → + 1», platform.cores)));
    floor/tiler.h Split: std::max<uint64_t>(1, std::min(blocks / minCoreBlocks, CoresWorthStarting(«elements → - 1», platform.cores)));

- effect: speed
  reason: Another part of the UB is used. The buffers still fit, and Floor needs none of the space kept for Select.
  mutants: |
    floor/sizes.h constexpr uint64_t kApiScratchBytes = «8 → 7» * 1024;
    floor/sizes.h constexpr uint64_t kApiScratchBytes = «8 → 9» * 1024;
    floor/sizes.h constexpr uint64_t kApiScratchBytes = 8 «* → /» 1024;
    floor/sizes.h constexpr uint64_t kApiScratchBytes = 8 * «1024 → 1023»;
    floor/sizes.h constexpr uint64_t kApiScratchBytes = 8 * «1024 → 1025»;
    floor/tiler.h FittingElements: const uint64_t computeBytes = «element.widened ? sizeof(float) : element.bytes → + 1»;
    floor/tiler.h FittingElements: const uint64_t computeTiles = «Buffers::kScratch + (element.widened ? Buffers::kTensors : 0) → + 1»;
    floor/tiler.h FittingElements: const uint64_t computeTiles = Buffers::kScratch + (element.widened ? Buffers::kTensors : «0 → 1»);
    floor/platform.h UsableUbBytes: return platform.ubBytes - Min(platform.ubBytes, «kApiScratchBytes → + 1»);
    floor/platform.h UsableUbBytes: return platform.ubBytes - Min(platform.ubBytes, «kApiScratchBytes → - 1»);
    floor/tiler.h Split: const uint64_t fittingBlocks = «FittingElements<Buffers>(element, Schedule::UsableUbBytes(platform)) / blockElements → + 1»;
    floor/tiler.h Split: const uint64_t fittingBlocks = «FittingElements<Buffers>(element, Schedule::UsableUbBytes(platform)) / blockElements → - 1»;
    floor/tiler.h Split: plan.data.bufferElements = «static_cast<uint32_t>(fittingBlocks * blockElements) → + 1»;
    floor/tiler.h Split: plan.data.bufferElements = «static_cast<uint32_t>(fittingBlocks * blockElements) → - 1»;

- effect: speed
  reason: Tiles have another length, which is never 0 and never more than a buffer holds.
  mutants: |
    floor/tiler.h constexpr uint64_t kSmallestTileBytes = «4096 → 4095»;
    floor/tiler.h constexpr uint64_t kSmallestTileBytes = «4096 → 4097»;
    floor/tiler.h constexpr uint64_t kTileBytes = «16 → 15» * 1024;
    floor/tiler.h constexpr uint64_t kTileBytes = «16 → 17» * 1024;
    floor/tiler.h constexpr uint64_t kTileBytes = 16 * «1024 → 1023»;
    floor/tiler.h constexpr uint64_t kTileBytes = 16 * «1024 → 1025»;
    floor/tiler.h constexpr uint64_t kWidenedTileBytes = «11 → 10» * 1024;
    floor/tiler.h constexpr uint64_t kWidenedTileBytes = «11 → 12» * 1024;
    floor/tiler.h constexpr uint64_t kWidenedTileBytes = 11 * «1024 → 1023»;
    floor/tiler.h constexpr uint64_t kWidenedTileBytes = 11 * «1024 → 1025»;
    floor/tiler.h constexpr uint64_t kManyTiles = «96 → 95»;
    floor/tiler.h constexpr uint64_t kManyTiles = «96 → 97»;
    floor/tiler.h TileBlocks: «std::max((widened ? kWidenedTileBytes : kTileBytes) / kBlockBytes, shareBlocks / kManyTiles) → + 1»;
    floor/tiler.h TileBlocks: «std::max((widened ? kWidenedTileBytes : kTileBytes) / kBlockBytes, shareBlocks / kManyTiles) → - 1»;
    floor/tiler.h TileBlocks: std::max((widened ? kWidenedTileBytes : kTileBytes) «/ → *» kBlockBytes, shareBlocks / kManyTiles);
    floor/tiler.h TileBlocks: std::max((widened ? kWidenedTileBytes : kTileBytes) / kBlockBytes, shareBlocks «/ → *» kManyTiles);
    floor/tiler.h TileBlocks: const uint64_t halved = «std::max(CeilDiv(shareBlocks, 2), kSmallestTileBytes / kBlockBytes) → + 1»;
    floor/tiler.h TileBlocks: const uint64_t halved = «std::max(CeilDiv(shareBlocks, 2), kSmallestTileBytes / kBlockBytes) → - 1»;
    floor/tiler.h TileBlocks: const uint64_t halved = std::«max → min»(CeilDiv(shareBlocks, 2), kSmallestTileBytes / kBlockBytes);
    floor/tiler.h TileBlocks: const uint64_t halved = std::max(CeilDiv(«shareBlocks → + 1», 2), kSmallestTileBytes / kBlockBytes);
    floor/tiler.h TileBlocks: const uint64_t halved = std::max(CeilDiv(«shareBlocks → - 1», 2), kSmallestTileBytes / kBlockBytes);
    floor/tiler.h TileBlocks: const uint64_t halved = std::max(CeilDiv(shareBlocks, «2 → 1»), kSmallestTileBytes / kBlockBytes);
    floor/tiler.h TileBlocks: const uint64_t halved = std::max(CeilDiv(shareBlocks, «2 → 3»), kSmallestTileBytes / kBlockBytes);
    floor/tiler.h TileBlocks: const uint64_t halved = std::max(CeilDiv(shareBlocks, 2), kSmallestTileBytes «/ → *» kBlockBytes);
    floor/tiler.h TileBlocks: const uint64_t largest = «std::min({wanted, halved, fittingBlocks}) → - 1»;
    floor/tiler.h TileBlocks: return largest == «0 → 1» ? 0 : CeilDiv(shareBlocks, CeilDiv(shareBlocks, largest));
    floor/tiler.h TileBlocks: return largest == 0 ? 0 : CeilDiv(shareBlocks, CeilDiv(«shareBlocks → + 1», largest));
    floor/tiler.h TileBlocks: return largest == 0 ? 0 : CeilDiv(shareBlocks, CeilDiv(shareBlocks, «largest → - 1»));
    floor/tiler.h Split: const uint64_t shareBlocks = «std::max<uint64_t>(1, CeilDiv(blocks, cores)) → + 1»;
    floor/tiler.h Split: const uint64_t shareBlocks = std::«max → min»<uint64_t>(1, CeilDiv(blocks, cores));
    floor/tiler.h Split: const uint64_t shareBlocks = std::max<uint64_t>(«1 → 0», CeilDiv(blocks, cores));
    floor/tiler.h Split: const uint64_t shareBlocks = std::max<uint64_t>(«1 → 2», CeilDiv(blocks, cores));
    floor/tiler.h Split: const uint64_t shareBlocks = std::max<uint64_t>(1, CeilDiv(«blocks → + 1», cores));
    floor/tiler.h Split: const uint64_t shareBlocks = std::max<uint64_t>(1, CeilDiv(«blocks → - 1», cores));
    floor/tiler.h Split: const uint64_t shareBlocks = std::max<uint64_t>(1, CeilDiv(blocks, «cores → + 1»));
    floor/tiler.h Split: «static_cast<uint32_t>(TileBlocks(shareBlocks, element.widened, fittingBlocks) * blockElements) → - 1»;
    floor/tiler.h Split: static_cast<uint32_t>(TileBlocks(«shareBlocks → + 1», element.widened, fittingBlocks) * blockElements);
    floor/tiler.h Split: static_cast<uint32_t>(TileBlocks(shareBlocks, element.widened, «fittingBlocks → - 1») * blockElements);

- effect: speed
  reason: The shares have other lengths, and still cover each element once.
  mutants: |
    floor/sizes.h CeilDiv: constexpr uint64_t CeilDiv(uint64_t value, uint64_t step) { return value / step + (value % step != 0 ? 1 : «0 → 1»); }
    floor/tiler.h Split: const uint64_t blocks = «CeilDiv(elements, blockElements) → + 1»;
    floor/tiler.h Split: const uint64_t blocks = CeilDiv(«elements → + 1», blockElements);
    floor/tiler.h Split: const uint64_t blocks = CeilDiv(elements, «blockElements → - 1»);
    floor/tiler.h Split: plan.data.smallCoreElements = «blocks / cores * blockElements → + 1»;
    floor/tiler.h Split: plan.data.bigCores = «static_cast<uint32_t>(blocks % cores) → + 1»;

- effect: speed
  reason: A second core waits beside the first.
  mutants: |
    sleep/sleep_tiling.cpp TileSleep: context->SetBlockDim(«1 → 2»);
