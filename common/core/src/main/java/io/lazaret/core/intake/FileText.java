package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A file's text, unpacked and without its byte order mark.
 *
 * @param marked it had such a mark, and is UTF-8 here whatever it was
 */
public record FileText(InputStream in, boolean marked) {
    private static final byte[] GZIP = {0x1F, (byte) 0x8B};

    public static FileText of(InputStream file) throws IOException {
        var buffered = new BufferedInputStream(file);
        BOMInputStream plain = BOMInputStream.builder()
                .setInputStream(startsWith(buffered, GZIP) ? new GZIPInputStream(buffered, 64 << 10) : buffered)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        ByteOrderMark mark = plain.getBOM();
        return new FileText(
                new BufferedInputStream(mark == null || mark.equals(ByteOrderMark.UTF_8) ? plain : asUtf8(plain, mark)),
                mark != null);
    }

    private static InputStream asUtf8(InputStream wide, ByteOrderMark mark) throws IOException {
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(
                        wide, Charset.forName(mark.getCharsetName()).newDecoder()))
                .setCharset(UTF_8)
                .get();
    }

    static boolean startsWith(InputStream in, byte[] magic) throws IOException {
        return Arrays.equals(peek(in, magic.length), magic);
    }

    static byte[] peek(InputStream in, int length) throws IOException {
        in.mark(length);
        byte[] head = in.readNBytes(length);
        in.reset();
        return head;
    }

    /**
     * Copies the text with some records turned to spaces, so that every other keeps its line.
     *
     * @param lengths of those records, by the line on which each begins; a record goes on to the end of its last line
     */
    public void copyBlanking(Map<Long, Integer> lengths, OutputStream out, Runnable afterEachPiece) throws IOException {
        if (marked) {
            out.write(ByteOrderMark.UTF_8.getBytes());
        }
        var piece = new byte[64 << 10];
        long line = 0;
        long toBlank = 0;
        boolean blanking = false;
        byte previous = '\n';
        for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
            for (int i = 0; i < length; i++) {
                byte next = piece[i];
                if (previous == '\n' || (previous == '\r' && next != '\n')) {
                    toBlank = Math.max(toBlank, lengths.getOrDefault(++line, 0));
                    blanking = toBlank > 0;
                }
                if (blanking && next != '\n' && next != '\r') {
                    piece[i] = ' ';
                }
                toBlank--;
                previous = next;
            }
            out.write(piece, 0, length);
            afterEachPiece.run();
        }
    }
}
