(* Reals as text, in every rounding mode, and the functions that take a real apart. *)

open IEEEReal
fun line words = print (String.concatWith " " words ^ "\n")
val modes = [TO_NEAREST, TO_NEGINF, TO_POSINF, TO_ZERO]
fun inMode f mode = (setRoundingMode mode; f () before setRoundingMode TO_NEAREST)
fun guarded f x = f x handle e => exnName e

functor Test (R : REAL) =
  struct
    val read = valOf o R.fromString
    val exact = R.fmt StringCvt.EXACT
    val samples =
      map read ["0", "1", "~0.1", "2.5", "100", "1000", "12000", "120000", "0.01", "0.001", "0.0012", "~1.2e-4", "9.9999995"]
      @ [R.minPos, R.minNormalPos, R.maxFinite, R.negInf]

    val () = app (fn x => line [exact x, R.toString x, R.fmt (StringCvt.GEN (SOME 2)) x, R.fmt (StringCvt.SCI (SOME 1)) x]) samples
    val () = app (fn x =>
      let val ({man, exp}, {whole, frac}) = (R.toManExp x, R.split x)
      in line [ exact man, exact (R.fromManExp {man = man, exp = exp}), exact whole, exact frac
              , exact (R.nextAfter (x, R.posInf)), guarded (Int32.toString o Int32.fromInt o R.floor) x ]
      end) samples

    val tenth = read "~0.1"
    val () = line (map (inMode (fn () => R.fmt (StringCvt.FIX (SOME 1)) tenth)) modes)
    val () = line (map (exact o inMode (fn () => read "0.1")) modes)
    val () = line (map (inMode (fn () => exact tenth)) modes)
    val () = line (map (fn mode => exact (R.fromLarge mode ~0.1)) modes)
    val () = line (map (exact o inMode (fn () => R.fromLargeInt (~1 - IntInf.pow (2, 100)))) modes)

    (* At a power of two, the shortest decimal may not be the nearest of its length. *)
    val powers = List.tabulate (270, fn n => R.fromManExp {man = R.fromInt 1, exp = n - 145})
    val () = line [ Int.toString (foldl op + 0 (map (length o #digits o R.toDecimal) powers))
                  , Bool.toString (List.all (fn x => R.== (x, read (exact x))) powers) ]

    val () = app (fn text =>
      case R.scan Substring.getc (Substring.full text) of
        SOME (x, rest) => line [exact x, "then", Substring.string rest ^ "$"]
      | NONE => line ["none in", text])
      [".5x", "1.e5", ".", "1e+", " -1E~2", "infinit", "+NaN", "1e99999999999999999999", "-1e-99999999999999999999"]
  end

structure Single = Test (Real32)
structure Double = Test (Real64)

(* Only a digit far beyond the seventeenth decides this tie. *)
val tie = "9007199254740993." ^ CharVector.tabulate (2000, fn _ => #"0")
val () = line (map (Double.exact o Double.read) [tie, tie ^ "1"])
