#[macro_use]
#[path = "../peer.rs"]
mod peer;

use oqs_sys as _;

/// liboqs's functions for one scheme. The crate links them, but binds only its generic layer.
macro_rules! calls {
    ($prefix:literal, $call:literal) => {{
        extern "C" {
            #[link_name = concat!("OQS_", $prefix, "_", $call)]
            fn call();
        }
        call
    }};
}

/// liboqs takes the message before the signature.
macro_rules! verifier {
    ($prefix:literal) => {{
        extern "C" {
            #[link_name = concat!("OQS_", $prefix, "_verify")]
            fn theirs(m: *const u8, mlen: usize, sig: *const u8, n: usize, pk: *const u8) -> i32;
        }
        unsafe extern "C" fn verify(
            sig: *const u8,
            siglen: usize,
            m: *const u8,
            mlen: usize,
            pk: *const u8,
        ) -> i32 {
            theirs(m, mlen, sig, siglen, pk)
        }
        verify
    }};
}

macro_rules! schemes {
    ($($scheme:literal => $prefix:literal,)* ; $($kem:literal => $name:literal,)*) => {
        peer! {
            $($scheme => (
                calls!($prefix, "keypair"), calls!($prefix, "sign"), verifier!($prefix)
            ),)*
            $($kem => (
                calls!($name, "keypair"), calls!($name, "encaps"), calls!($name, "decaps")
            ),)*
        }
    };
}

schemes! {
    "sphincs-shake-128f-simple" => "SIG_sphincs_shake_128f_simple",
    "sphincs-shake-128s-simple" => "SIG_sphincs_shake_128s_simple",
    "sphincs-sha2-128f-simple" => "SIG_sphincs_sha2_128f_simple",
    "sphincs-sha2-128s-simple" => "SIG_sphincs_sha2_128s_simple",
    "ml-dsa-44" => "SIG_ml_dsa_44",
    "ml-dsa-65" => "SIG_ml_dsa_65",
    "ml-dsa-87" => "SIG_ml_dsa_87",
    "falcon-512" => "SIG_falcon_512",
    "falcon-1024" => "SIG_falcon_1024",
    ;
    "ml-kem-512" => "KEM_ml_kem_512",
    "ml-kem-768" => "KEM_ml_kem_768",
    "ml-kem-1024" => "KEM_ml_kem_1024",
}
