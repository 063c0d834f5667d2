/* wolfSSL's configuration: the post-quantum schemes alone, as fast as their standards allow. */
#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define WC_NO_HARDEN
#define NO_AES
#define NO_DH
#define NO_DSA
#define NO_MD5
#define NO_RSA
#define NO_SHA
#define NO_PWDBASED

#define HAVE___UINT128_T
#define WOLFSSL_X86_64_BUILD
#define USE_INTEL_SPEEDUP
#ifndef __AVX512F__
#define NO_AVX512_SUPPORT
#endif

#define WOLFSSL_SHA3
#define WOLFSSL_SHA512
#define WOLFSSL_SHAKE128
#define WOLFSSL_SHAKE256
#define WOLFSSL_HAVE_MLDSA
#define WOLFSSL_MLDSA_NO_ASN1
#define WOLFSSL_HAVE_MLKEM
#define WOLFSSL_HAVE_LMS
#define WOLFSSL_LMS_VERIFY_ONLY

#ifdef PEER_CACHED
#define WC_MLDSA_CACHE_MATRIX_A
#define WC_MLDSA_CACHE_PRIV_VECTORS
#define WC_MLDSA_CACHE_PUB_VECTORS
#define WOLFSSL_MLKEM_CACHE_A
#else
#define WOLFSSL_HAVE_SLHDSA
#define WOLFSSL_WC_SLHDSA
#define WOLFSSL_SLHDSA_SHA2
#endif
