"""ac-run reads what NumPy writes, and never loses or half writes a file."""

import gzip
import io
import os
import pickle
import resource
import unittest

import numpy as np

from ac_run import AcRunTest, Array, random_array

COPY = "slice ..."


def saved(array: Array) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def loaded(contents: bytes) -> Array:
    return np.asarray(np.load(io.BytesIO(contents)))


class Reading(AcRunTest):
    def test_every_type_in_either_byte_order_keeps_its_bits(self) -> None:
        codes = "i2 u2 i4 u4 i8 u8 f2 f4 f8".split()
        for dtype in ["?", "i1", "u1"] + [order + code for code in codes for order in "<>"]:
            with self.subTest(dtype):
                noise = random_array((3, 5 * np.dtype(dtype).itemsize), np.uint8)
                array = noise > 127 if dtype == "?" else noise.view(dtype)
                self.assert_same(self.apply(array, "permute 1,0"), array.T)

    def test_a_type_may_go_by_its_name_or_its_letter(self) -> None:
        for descr in "float32 uint8 int64 bool double >f <d".split() + list("?bBhHiIqQefd"):
            with self.subTest(descr):
                array = np.arange(6).astype(descr)
                with self.input.open("wb") as stream:
                    np.lib.format.write_array_header_1_0(  # type: ignore[no-untyped-call]
                        stream, {"descr": descr, "fortran_order": False, "shape": (6,)}
                    )
                    stream.write(array.tobytes())
                self.call(self.input, self.output, COPY)
                self.assert_same(self.result(), array)

    def test_every_version_is_read(self) -> None:
        array = random_array((3, 4))
        for version in ((1, 0), (2, 0), (3, 0)):
            with self.subTest(version), self.input.open("wb") as stream:
                np.lib.format.write_array(stream, array, version)  # type: ignore[no-untyped-call]
                stream.flush()
                self.call(self.input, self.output, COPY)
                self.assert_same(self.result(), array)

    def test_fortran_order_does_not_change_what_steps_mean(self) -> None:
        array = np.asfortranarray(random_array((2, 3, 4), ">i2"))
        self.assertIn(b"'fortran_order': True", saved(array))
        self.assert_same(self.apply(array, "slice 1,::-1"), array[1, ::-1])
        self.assert_same(self.apply(array, "reshape 6,4"), array.reshape(6, 4))

    def test_rank_0_rank_8_and_empty_arrays_are_read_and_written(self) -> None:
        for shape in ((), (0,), (3, 0, 2), (5,), (2,) * 8):
            with self.subTest(shape):
                array = random_array(shape)
                self.assert_same(self.apply(array, "permute"), array.T)
                header_size = self.output.stat().st_size - array.nbytes
                self.assertEqual(header_size % 64, 0)

    def test_other_files_are_refused_by_name(self) -> None:
        array = random_array((3, 4))
        archive = io.BytesIO()
        np.savez(archive, array)
        for cause, contents in {
            "is empty": b"",
            "truncated": saved(array)[:-1],
            ".npz": archive.getvalue(),
            "gzip": gzip.compress(saved(array)),
            "pickle": pickle.dumps(array),
            "object array": saved(np.array([{}, None])),
            "structured array": saved(np.zeros(2, [("x", "f4"), ("y", "i2")])),
            "complex array": saved(np.zeros(2, np.complex64)),
            "string array": saved(np.array(["a"])),
            "datetime": saved(np.zeros(2, "M8[s]")),
            "rank 9": saved(np.zeros((1,) * 9)),
        }.items():
            with self.subTest(cause):
                self.input.write_bytes(contents)
                self.assert_refused(cause, COPY)

    def test_a_missing_file_and_a_folder_are_refused(self) -> None:
        self.assert_refused("in.npy: cannot read: No such file", COPY)
        self.input.mkdir()
        self.assert_refused("in.npy: cannot read: Is a directory", COPY)

    def test_a_second_array_is_ignored_with_a_warning(self) -> None:
        first = random_array((4,))
        self.input.write_bytes(saved(first) + saved(first * 2))
        self.assertIn(b"warning", self.call(self.input, self.output, COPY).stderr)
        self.assert_same(self.result(), first)

    def test_a_second_array_is_not_lost_to_the_output(self) -> None:
        both = 2 * saved(random_array((4,)))
        self.input.write_bytes(both)
        self.output.symlink_to(self.input)
        with self.input.open("rb") as standard_input:
            for source, output in [(self.input, self.input), ("-", self.output)]:
                done = self.call(str(source), output, COPY, status=1, stdin=standard_input)
                self.assertIn(b"would be lost", done.stderr)
        self.assertEqual(self.input.read_bytes(), both)

    def test_a_pipe_draws_that_warning_only_for_a_second_array(self) -> None:
        array = saved(random_array((4,)))
        self.assertIn(b"warning", self.call("-", self.output, COPY, input=2 * array).stderr)
        self.assertEqual(self.call("-", self.output, COPY, input=array).stderr, b"")

    def test_a_pipe_that_stays_open_does_not_hold_up_the_run(self) -> None:
        reading, writing = os.pipe()
        with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
            sink.write(saved(random_array((4,))))
            self.assertEqual(self.call("-", self.output, COPY, stdin=source).stderr, b"")


class Writing(AcRunTest):
    def setUp(self) -> None:
        super().setUp()
        self.array = random_array((300, 200))
        np.save(self.input, self.array)

    def test_input_and_output_may_be_the_same_file(self) -> None:
        result = self.call(self.input, self.input, "permute")
        self.assertEqual(result.stdout + result.stderr, b"")
        self.assert_same(loaded(self.input.read_bytes()), self.array.T)
        self.assertEqual(list(self.folder.iterdir()), [self.input])

    def test_a_write_that_fails_halfway_leaves_the_old_file(self) -> None:
        def limit_file_size() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.assert_refused("File too large", COPY, preexec_fn=limit_file_size)

    def test_a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(self) -> None:
        self.call(self.input, self.output, COPY, umask=0o027)
        self.assertEqual(self.output.stat().st_mode & 0o777, 0o640)
        self.output.chmod(0o606)
        self.call(self.input, self.output, COPY, umask=0o027)
        self.assertEqual(self.output.stat().st_mode & 0o777, 0o606)

    @unittest.skipIf(os.geteuid() == 0, "root may write any file")
    def test_a_read_only_file_is_not_replaced(self) -> None:
        self.output.touch(0o444)
        self.assertIn(b"denied", self.call(self.input, self.output, COPY, status=1).stderr)
        self.assertEqual(self.output.read_bytes(), b"")

    def test_links_are_followed_whether_or_not_their_file_exists(self) -> None:
        (self.folder / "links").mkdir()
        link = self.folder / "links" / "link.npy"
        link.symlink_to("../out.npy")
        for steps, expected in ((COPY, self.array), ("permute", self.array.T)):
            self.call(self.input, link, steps)
            self.assertTrue(link.is_symlink())
            self.assert_same(self.result(), expected)

    def test_places_that_cannot_be_written_are_refused(self) -> None:
        self.output.symlink_to(self.output.name)
        for place, cause in (
            (self.output, b"symbolic links"),
            (self.folder, b"Is a directory"),
            (self.folder / "missing" / "out.npy", b"No such file"),
        ):
            self.assertIn(cause, self.call(self.input, place, COPY, status=1).stderr)

    def test_pipes_carry_arrays_and_the_explanation_steps_aside(self) -> None:
        for source, sink in (("-", "-"), ("/dev/stdin", "/dev/stdout")):
            result = self.call("--explain", source, sink, "permute", input=saved(self.array))
            self.assert_same(loaded(result.stdout), self.array.T)
            self.assertIn(b"kernel", result.stderr)

    def test_a_named_pipe_stays_a_pipe(self) -> None:
        os.mkfifo(self.output)
        with open(os.open(self.output, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.call(self.input, self.output, "slice 0,:8")
            self.assert_same(loaded(pipe.read()), self.array[0, :8])
        self.assertTrue(self.output.is_fifo())

    def test_a_file_that_the_caller_opened_is_written_through_its_descriptor(self) -> None:
        with self.output.open("w+b") as stream:
            descriptor = stream.fileno()
            self.call(self.input, f"/dev/fd/{descriptor}", COPY, pass_fds=[descriptor])
            self.assert_same(loaded(stream.read()), self.array)
            self.call(self.input, "/dev/stdout", "permute", stdout=stream)
            stream.seek(0)
            self.assert_same(np.load(stream), self.array)
            self.assert_same(np.load(stream), self.array.T)

    def test_a_descriptor_keeps_what_its_file_already_holds(self) -> None:
        for mode in ("ab", "r+b"):
            self.output.write_bytes(b"earlier")
            with self.subTest(mode), self.output.open(mode) as stream:
                stream.seek(0, os.SEEK_SET if mode == "ab" else os.SEEK_END)
                self.call(
                    self.input, f"/dev/fd/{stream.fileno()}", COPY, pass_fds=[stream.fileno()]
                )
                contents = self.output.read_bytes()
                self.assertEqual(contents[:7], b"earlier")
                self.assert_same(loaded(contents[7:]), self.array)

    def test_a_descriptor_that_is_open_for_reading_is_refused(self) -> None:
        self.output.write_bytes(b"precious")
        with self.output.open("rb") as stream:
            number = stream.fileno()
            self.call(self.input, f"/dev/fd/{number}", COPY, pass_fds=[number], status=1)
        self.assertEqual(self.output.read_bytes(), b"precious")

    def test_output_that_is_lost_is_a_failure(self) -> None:
        for arguments in (["--version"], ["--help"], [str(self.input), "-", COPY]):
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                self.assertIn(b"cannot write", self.call(*arguments, stdout=full, status=1).stderr)
