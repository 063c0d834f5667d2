/* Every clock comes from the internal 16 MHz oscillator, so no board needs a crystal or a solder
 * bridge. The limits are for a supply of 2.7 V or more. */
#include "clock.h"

#include <libopencm3/stm32/flash.h>
#include <libopencm3/stm32/rcc.h>

#define HSI_MHZ 16
#define MHZ 1000000u

#if defined(STM32L1)

/* RM0038: no wait state up to 16 MHz, in voltage range 1. */
_Static_assert(BOARD_BENCHMARK_MHZ == 16 && BOARD_FAST_MHZ == 32, "an L1 runs at 16 and 32 MHz");

void clock_setup(enum clock_mode mode) {
    /* Even on the way to 32 MHz: it waits until the voltage has risen. */
    rcc_clock_setup_hsi(&rcc_clock_config[RCC_CLOCK_VRANGE1_HSI_RAW_16MHZ]);
    if (mode == CLOCK_FAST)
        rcc_clock_setup_pll(&rcc_clock_config[RCC_CLOCK_VRANGE1_HSI_PLL_32MHZ]);
}

#else

#if defined(STM32L4)

/* RM0351 and RM0432, in the voltage range 1 that reset selects, without boost. */
#if defined(STM32L4R5ZI)
#define MHZ_PER_FLASH_CYCLE 20
#else
#define MHZ_PER_FLASH_CYCLE 16
#endif
#define PLL_INPUT_MHZ 8
_Static_assert(BOARD_FAST_MHZ <= 80, "range 1 ends at 80 MHz");

static void configure_pll(uint32_t mhz, uint32_t divider) {
    rcc_osc_on(RCC_HSI16);
    rcc_wait_for_osc_ready(RCC_HSI16);
    rcc_set_main_pll(RCC_PLLCFGR_PLLSRC_HSI16, HSI_MHZ / PLL_INPUT_MHZ,
                     mhz * divider / PLL_INPUT_MHZ, 0, 0, divider / 2 - 1);
    rcc_apb1_frequency = rcc_apb2_frequency = mhz * MHZ;
}

#else

/* RM0033, RM0090 and RM0385, in the voltage scale that reset selects, without over-drive. */
#define MHZ_PER_FLASH_CYCLE 30
#define UNUSED_OUTPUT_DIVIDER 8 /* keeps the USB clock under 48 MHz */
/* RCC_CFGR's codes, which libopencm3's releases name differently. */
#define PPRE_DIVIDE_BY_2 4
#define PPRE_DIVIDE_BY_4 5

static void configure_pll(uint32_t mhz, uint32_t divider) {
#if defined(STM32F4)
    rcc_set_main_pll_hsi(HSI_MHZ, mhz * divider, divider, UNUSED_OUTPUT_DIVIDER, 0);
#else
    rcc_set_main_pll_hsi(HSI_MHZ, mhz * divider, divider, UNUSED_OUTPUT_DIVIDER);
#endif
    rcc_set_ppre1(PPRE_DIVIDE_BY_4);
    rcc_set_ppre2(PPRE_DIVIDE_BY_2);
    rcc_apb1_frequency = mhz * MHZ / 4;
    rcc_apb2_frequency = mhz * MHZ / 2;
}

#endif

_Static_assert(BOARD_BENCHMARK_MHZ <= MHZ_PER_FLASH_CYCLE, "clock_hz would need wait states");

void clock_setup(enum clock_mode mode) {
    uint32_t mhz = mode == CLOCK_FAST ? BOARD_FAST_MHZ : BOARD_BENCHMARK_MHZ;
    /* The output divider keeps the PLL's oscillator within its range. */
    configure_pll(mhz, mode == CLOCK_FAST ? 2 : 8);
    rcc_osc_on(RCC_PLL);
    rcc_wait_for_osc_ready(RCC_PLL);

    uint32_t wait_states = (mhz - 1) / MHZ_PER_FLASH_CYCLE;
    flash_set_ws(wait_states);
    while ((FLASH_ACR & FLASH_ACR_LATENCY_MASK) != wait_states)
        ;
    flash_prefetch_enable();
#if defined(STM32F7)
    flash_art_enable();
#else
    flash_icache_enable();
    flash_dcache_enable();
#endif

    rcc_set_sysclk_source(RCC_CFGR_SW_PLL);
    rcc_wait_for_sysclk_status(RCC_PLL);
    rcc_ahb_frequency = mhz * MHZ;
}

#endif
