//! One-time codes (RFC 6238) from secrets that are `otpauth://` addresses.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;

use data_encoding::BASE32_NOPAD_NOCASE;
use totp_rfc6238::{HashAlgorithm, TotpGenerator};
use url::Url;

/// What makes the codes of one secret.
pub(crate) struct Generator {
    totp: TotpGenerator,
    secret: Vec<u8>,
    /// The key as the address spells it, which is as secret as the address.
    pub key: String,
}

impl Generator {
    /// None if `value` is an ordinary secret. The error quotes nothing of it.
    pub fn of(value: &str) -> Option<Result<Self, &'static str>> {
        let is_address = value.trim().get(..10).is_some_and(|start| start.eq_ignore_ascii_case("otpauth://"));
        is_address.then(|| Self::parse(value.trim()))
    }

    fn parse(address: &str) -> Result<Self, &'static str> {
        let url = Url::parse(address).map_err(|_| "it is no address such as otpauth://totp/app?secret=KEY")?;
        if !url.host_str().is_some_and(|kind| kind.eq_ignore_ascii_case("totp")) {
            return Err("only codes by time are made, from an address that starts with otpauth://totp/");
        }
        let fields: BTreeMap<_, _> = url.query_pairs().map(|(name, value)| (name.to_lowercase(), value)).collect();
        let field = |name, default| fields.get(name).map_or(default, |value| value.trim());
        let key = field("secret", "");
        // Sites show a key in lower case and in groups, for people to copy.
        let secret = BASE32_NOPAD_NOCASE.decode(key.replace([' ', '-', '='], "").as_bytes()).ok();
        let secret = secret.filter(|bytes| !bytes.is_empty()).ok_or("its secret= is missing or is not Base32")?;
        let algorithm = match &*field("algorithm", "SHA1").to_uppercase() {
            "SHA1" => HashAlgorithm::SHA1,
            "SHA256" => HashAlgorithm::SHA256,
            "SHA512" => HashAlgorithm::SHA512,
            _ => return Err("its algorithm= must be SHA1, SHA256 or SHA512"),
        };
        let (digits, period) = (field("digits", "6").parse().unwrap_or(0), field("period", "30").parse().unwrap_or(0));
        let totp = TotpGenerator::new().set_hash_algorithm(algorithm);
        let totp = totp.set_digit(digits).map_err(|_| "its digits= must be a number up to 10")?;
        let totp = totp.set_step(period).map_err(|_| "its period= must be a number of seconds")?;
        Ok(Self { totp: totp.build(), secret, key: key.into() })
    }

    pub fn code(&self) -> String {
        self.totp.get_code(&self.secret)
    }

    /// For how many more seconds the present code holds, at most.
    pub fn seconds_left(&self) -> u64 {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        self.totp.get_step() - now % self.totp.get_step()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_the_standard_however_the_key_is_written() {
        for key in ["GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq=="] {
            let address = format!(" OTPAUTH://totp/Acme:ada?issuer=Other&secret={key}&digits=8&algorithm=sha1\n");
            let Generator { totp, secret, .. } = Generator::of(&address).unwrap().unwrap();
            assert_eq!([59, 1_111_111_109].map(|time| totp.get_code_with(&secret, || time)), ["94287082", "07081804"]);
        }
    }

    #[test]
    fn a_broken_address_is_refused() {
        assert!(Generator::of("hunter2").is_none());
        for rest in ["hotp/a?secret=GEZD", "totp/a", "totp/a?secret=1", "totp/a?secret=GEZDGNBV&period=0"] {
            assert!(Generator::of(&format!("otpauth://{rest}")).unwrap().is_err(), "{rest}");
        }
    }
}
