#[macro_use]
#[path = "../peer.rs"]
mod peer;

extern crate aws_lc_sys;

use std::ptr::null;

/// The calls below the EVP layer, which take keys as bytes and return 1 on success.
macro_rules! calls {
    ($module:ident, $level:literal) => {
        mod $module {
            use super::null;

            extern "C" {
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $level, "_keypair")]
                fn generate(pk: *mut u8, sk: *mut u8, seed: *mut u8) -> i32;

                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $level, "_sign")]
                fn sign_in_context(
                    sk: *const u8,
                    sig: *mut u8,
                    siglen: *mut usize,
                    m: *const u8,
                    mlen: usize,
                    context: *const u8,
                    context_bytes: usize,
                ) -> i32;

                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $level, "_verify")]
                fn verify_in_context(
                    pk: *const u8,
                    sig: *const u8,
                    siglen: usize,
                    m: *const u8,
                    mlen: usize,
                    context: *const u8,
                    context_bytes: usize,
                ) -> i32;
            }

            pub unsafe extern "C" fn keypair(pk: *mut u8, sk: *mut u8) -> i32 {
                generate(pk, sk, [0; 32].as_mut_ptr()) - 1
            }

            pub unsafe extern "C" fn sign(
                sig: *mut u8,
                siglen: *mut usize,
                m: *const u8,
                mlen: usize,
                sk: *const u8,
            ) -> i32 {
                sign_in_context(sk, sig, siglen, m, mlen, null(), 0) - 1
            }

            pub unsafe extern "C" fn verify(
                sig: *const u8,
                siglen: usize,
                m: *const u8,
                mlen: usize,
                pk: *const u8,
            ) -> i32 {
                verify_in_context(pk, sig, siglen, m, mlen, null(), 0) - 1
            }
        }
    };
}

extern "C" {
    fn getentropy(out: *mut u8, length: usize) -> i32;
}

/// The same for ML-KEM, where 0 is success. Like pqrig's library, it takes seeds from the system.
macro_rules! kem_calls {
    ($module:ident, $n:literal) => {
        mod $module {
            use super::getentropy;

            const ROOM: usize = 1 << 16;

            extern "C" {
                #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $n, "_keypair_deterministic")]
                fn generate(pk: *mut u8, a: &mut usize, sk: *mut u8, b: &mut usize, seed: *const u8)
                    -> i32;

                #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $n, "_encapsulate_deterministic")]
                fn send(
                    ct: *mut u8,
                    a: &mut usize,
                    ss: *mut u8,
                    b: &mut usize,
                    pk: *const u8,
                    seed: *const u8,
                ) -> i32;

                #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $n, "_decapsulate")]
                fn receive(ss: *mut u8, a: &mut usize, ct: *const u8, sk: *const u8) -> i32;
            }

            pub unsafe extern "C" fn keypair(pk: *mut u8, sk: *mut u8) -> i32 {
                let mut seed = [0; 64];
                getentropy(seed.as_mut_ptr(), seed.len())
                    | generate(pk, &mut { ROOM }, sk, &mut { ROOM }, seed.as_ptr())
            }

            pub unsafe extern "C" fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8) -> i32 {
                let mut seed = [0; 32];
                getentropy(seed.as_mut_ptr(), seed.len())
                    | send(ct, &mut { ROOM }, ss, &mut { ROOM }, pk, seed.as_ptr())
            }

            pub unsafe extern "C" fn decaps(ss: *mut u8, ct: *const u8, sk: *const u8) -> i32 {
                receive(ss, &mut { ROOM }, ct, sk)
            }
        }
    };
}

kem_calls!(kem_512, 512);
kem_calls!(kem_768, 768);
kem_calls!(kem_1024, 1024);
calls!(small, 44);
calls!(medium, 65);
calls!(large, 87);

peer! {
    "ml-dsa-44" => (small::keypair, small::sign, small::verify),
    "ml-dsa-65" => (medium::keypair, medium::sign, medium::verify),
    "ml-dsa-87" => (large::keypair, large::sign, large::verify),
    "ml-kem-512" => (kem_512::keypair, kem_512::encaps, kem_512::decaps),
    "ml-kem-768" => (kem_768::keypair, kem_768::encaps, kem_768::decaps),
    "ml-kem-1024" => (kem_1024::keypair, kem_1024::encaps, kem_1024::decaps),
}
