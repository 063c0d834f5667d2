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

calls!(small, 44);
calls!(medium, 65);
calls!(large, 87);

peer! {
    "ml-dsa-44" => (small::keypair, small::sign, small::verify),
    "ml-dsa-65" => (medium::keypair, medium::sign, medium::verify),
    "ml-dsa-87" => (large::keypair, large::sign, large::verify),
}
