# The C library. Add -DN4M_NO_THREADS or -DN4M_NO_SIMD to CPPFLAGS to leave those out.

CFLAGS ?= -O3
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

# The number changes when a program linked against an earlier release could break.
ifeq ($(shell uname),Darwin)
LINK_NAME := libn4m_stats.dylib
SONAME := libn4m_stats.1.dylib
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SONAME)
else
LINK_NAME := libn4m_stats.so
SONAME := libn4m_stats.so.1
# libn4m exports the same names; -Bsymbolic keeps our calls to them ours.
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME) -Wl,-Bsymbolic
endif

OBJECTS := $(SOURCES:%.c=build/native/%.o)

.PHONY: lib install amalgamation
lib: build/$(LINK_NAME) build/libn4m_stats.a

build/native/%.o: %.c $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(CORE_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden -c $< -o $@

build/$(SONAME): $(OBJECTS)
	$(CC) $(CFLAGS) $(SHARED_FLAGS) $(LDFLAGS) $^ -pthread -lm -o $@

build/$(LINK_NAME): build/$(SONAME)
	ln -sf $(SONAME) $@

build/libn4m_stats.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

# libn4m has headers named n4m/n4m.h and n4m/metrics.h too, so ours lie a folder deeper.
install: lib
	install -d "$(DESTDIR)$(INCLUDEDIR)/n4m-stats/n4m" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/n4m/*.h "$(DESTDIR)$(INCLUDEDIR)/n4m-stats/n4m"
	install -m 644 build/libn4m_stats.a "$(DESTDIR)$(LIBDIR)"
	install -m 755 build/$(SONAME) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(LINK_NAME)"
	printf '%s\n' 'prefix=$(PREFIX)' \
	    'libdir=$(LIBDIR:$(PREFIX)/%=$${prefix}/%)' \
	    'includedir=$(INCLUDEDIR:$(PREFIX)/%=$${prefix}/%)' '' \
	    'Name: n4m-stats' 'Description: Exact regression scores' 'Version: $(VERSION)' \
	    'Cflags: -I$${includedir}/n4m-stats' \
	    'Libs: -L$${libdir} -ln4m_stats' 'Libs.private: -pthread -lm' \
	    > "$(DESTDIR)$(LIBDIR)/pkgconfig/n4m-stats.pc"

# The whole library as n4m_stats.c and n4m_stats.h.
amalgamation: build/amalgamation/n4m_stats.c

build/amalgamation/n4m_stats.c: tools/amalgamate.py $(SOURCES) $(HEADERS) LICENSE
	$(PYTHON) tools/amalgamate.py $(@D) $(SOURCES)
