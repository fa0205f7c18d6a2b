# The npm package and the page.

# A fetched emscripten stays off PATH, since it brings a Node and a Python of its own.
FETCHED_EMSCRIPTEN := $(CACHE)/emscripten-4.0.9
export EMCC_LOGGING ?= 0
EMCC ?= $(shell command -v emcc)
ifeq ($(EMCC),)
EMCC := PATH="$(FETCHED_EMSCRIPTEN)/bin:$$PATH" emcc
EMCC_READY := $(FETCHED_EMSCRIPTEN)/.ready
endif

$(FETCHED_EMSCRIPTEN)/.ready: | $(UV)
	$(call conda,emscripten=4.0.9,$(FETCHED_EMSCRIPTEN))

NODE_BIN := node_modules/.bin
node_modules/.package-lock.json: package-lock.json
	npm ci --silent --no-audit --no-fund
	@touch $@

WASM_OBJECTS := $(patsubst %.c,build/wasm/%.o,$(SOURCES) $(wildcard wasm/*.c))
WASM_EXPORTS = $(shell grep -ohE '\bc\.(n4m|glue)_[a-z0-9_]+' wasm/src/*.js | sort -u | cut -c 3-) malloc free

# Only the loops over rows and the steps of every short call are worth their size when optimised
# for speed. No message needs printf's floats.
WASM_EVERY_CALL := abi/call abi/input abi/result abi/score abi/selection metrics/first_pass \
    metrics/on_balls sums/ball_sums sums/bands sums/loop sums/sums
WASM_LEVEL := -Oz
$(filter build/wasm/csrc/kernels/% %/reader.o %/long_sum.o,$(WASM_OBJECTS)): WASM_LEVEL := -O3
$(WASM_EVERY_CALL:%=build/wasm/csrc/%.o) build/wasm/wasm/glue.o: WASM_LEVEL := -O2
build/wasm/%.o: %.c $(HEADERS) | $(EMCC_READY)
	@mkdir -p $(@D)
	$(EMCC) $(WASM_LEVEL) -msimd128 -DNDEBUG -DN4M_API= \
	    -Dvsnprintf=vsniprintf -Dsnprintf=sniprintf $(CORE_FLAGS) $(WARNINGS) -c $< -o $@

# conda-forge's emscripten cannot link above -O1, so its optimiser runs apart. With the stack first,
# an overflow traps. The stack holds four nested calls; see wasm/src/callbacks.js.
WASM_FEATURES := simd bulk-memory sign-ext nontrapping-float-to-int mutable-globals
build/wasm/n4m_stats.wasm: $(WASM_OBJECTS) $(wildcard wasm/src/*.js)
	$(EMCC) -O1 -sSTANDALONE_WASM --no-entry -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc \
	    -sINITIAL_MEMORY=1MB -sTOTAL_STACK=262144 -Wl,--stack-first -Wl,--strip-all \
	    -Wl,--compress-relocations $(WASM_EXPORTS:%=-Wl,--export=%) $(WASM_OBJECTS) -o $@
	"$$($(EMCC:%emcc=%em-config) BINARYEN_ROOT)/bin/wasm-opt" -O2 $(WASM_FEATURES:%=--enable-%) \
	    --strip-target-features $@ -o $@

wasm/dist/binary.js: build/wasm/n4m_stats.wasm wasm/embed.js
	@mkdir -p $(@D)
	node wasm/embed.js $< > $@

wasm/dist/names.js: wasm/dist/binary.js wasm/metric-names.js
	node wasm/metric-names.js > $@

wasm/dist/types/src/index.d.ts: wasm/dist/names.js wasm/tsconfig.json node_modules/.package-lock.json
	$(NODE_BIN)/tsc --project wasm
	@touch $@

# What is packed. The types of the modules that speak to C are of no use to a user.
UNSEEN_TYPES := dist/binary src/arguments src/callbacks src/core src/encoding src/transfer
PACKED_AS_THEY_ARE := wasm/package.json wasm/README.md LICENSE
build/npm/package.json: wasm/dist/types/src/index.d.ts wasm/vite.config.js $(PACKED_AS_THEY_ARE)
	rm -rf $(@D)
	$(NODE_BIN)/vite build wasm --logLevel warn
	mkdir $(@D)/dist && cp -R wasm/dist/types $(@D)/dist
	rm $(UNSEEN_TYPES:%=$(@D)/dist/types/%.d.ts)
	cp $(PACKED_AS_THEY_ARE) $(@D)

.PHONY: wasm pack page serve
wasm: build/npm/package.json

pack: wasm
	npm pack ./build/npm --silent --pack-destination build

page: wasm
	$(NODE_BIN)/vite build web --logLevel warn

PORT ?= 8000
serve: page
	$(NODE_BIN)/vite preview web --host 127.0.0.1 --port $(PORT) --strictPort
