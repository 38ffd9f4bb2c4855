package dev.freshet.jdbc.internal.watch;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.NullUnmarked;

/**
 * Forwards every call and holds no logic. It is spelled out, where other JDBC objects get a dynamic
 * proxy, because these methods run for each column of each row: the JIT inlines them, with no
 * reflection and no boxing.
 */
@NullUnmarked
abstract class ForwardingResultSet implements ResultSet {
  final ResultSet target;

  ForwardingResultSet(ResultSet target) {
    this.target = target;
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return target.absolute(row);
  }

  @Override
  public void afterLast() throws SQLException {
    target.afterLast();
  }

  @Override
  public void beforeFirst() throws SQLException {
    target.beforeFirst();
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    target.cancelRowUpdates();
  }

  @Override
  public void clearWarnings() throws SQLException {
    target.clearWarnings();
  }

  @Override
  public void close() throws SQLException {
    target.close();
  }

  @Override
  public int findColumn(String label) throws SQLException {
    return target.findColumn(label);
  }

  @Override
  public boolean first() throws SQLException {
    return target.first();
  }

  @Override
  public Array getArray(int index) throws SQLException {
    return target.getArray(index);
  }

  @Override
  public Array getArray(String label) throws SQLException {
    return target.getArray(label);
  }

  @Override
  public InputStream getAsciiStream(int index) throws SQLException {
    return target.getAsciiStream(index);
  }

  @Override
  public InputStream getAsciiStream(String label) throws SQLException {
    return target.getAsciiStream(label);
  }

  @Override
  public BigDecimal getBigDecimal(int index) throws SQLException {
    return target.getBigDecimal(index);
  }

  @Override
  public BigDecimal getBigDecimal(String label) throws SQLException {
    return target.getBigDecimal(label);
  }

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    return target.getBigDecimal(index, scale);
  }

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(String label, int scale) throws SQLException {
    return target.getBigDecimal(label, scale);
  }

  @Override
  public InputStream getBinaryStream(int index) throws SQLException {
    return target.getBinaryStream(index);
  }

  @Override
  public InputStream getBinaryStream(String label) throws SQLException {
    return target.getBinaryStream(label);
  }

  @Override
  public Blob getBlob(int index) throws SQLException {
    return target.getBlob(index);
  }

  @Override
  public Blob getBlob(String label) throws SQLException {
    return target.getBlob(label);
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    return target.getBoolean(index);
  }

  @Override
  public boolean getBoolean(String label) throws SQLException {
    return target.getBoolean(label);
  }

  @Override
  public byte getByte(int index) throws SQLException {
    return target.getByte(index);
  }

  @Override
  public byte getByte(String label) throws SQLException {
    return target.getByte(label);
  }

  @Override
  public byte[] getBytes(int index) throws SQLException {
    return target.getBytes(index);
  }

  @Override
  public byte[] getBytes(String label) throws SQLException {
    return target.getBytes(label);
  }

  @Override
  public Reader getCharacterStream(int index) throws SQLException {
    return target.getCharacterStream(index);
  }

  @Override
  public Reader getCharacterStream(String label) throws SQLException {
    return target.getCharacterStream(label);
  }

  @Override
  public Clob getClob(int index) throws SQLException {
    return target.getClob(index);
  }

  @Override
  public Clob getClob(String label) throws SQLException {
    return target.getClob(label);
  }

  @Override
  public int getConcurrency() throws SQLException {
    return target.getConcurrency();
  }

  @Override
  public String getCursorName() throws SQLException {
    return target.getCursorName();
  }

  @Override
  public Date getDate(int index) throws SQLException {
    return target.getDate(index);
  }

  @Override
  public Date getDate(String label) throws SQLException {
    return target.getDate(label);
  }

  @Override
  public Date getDate(int index, Calendar calendar) throws SQLException {
    return target.getDate(index, calendar);
  }

  @Override
  public Date getDate(String label, Calendar calendar) throws SQLException {
    return target.getDate(label, calendar);
  }

  @Override
  public double getDouble(int index) throws SQLException {
    return target.getDouble(index);
  }

  @Override
  public double getDouble(String label) throws SQLException {
    return target.getDouble(label);
  }

  @Override
  public int getFetchDirection() throws SQLException {
    return target.getFetchDirection();
  }

  @Override
  public int getFetchSize() throws SQLException {
    return target.getFetchSize();
  }

  @Override
  public float getFloat(int index) throws SQLException {
    return target.getFloat(index);
  }

  @Override
  public float getFloat(String label) throws SQLException {
    return target.getFloat(label);
  }

  @Override
  public int getHoldability() throws SQLException {
    return target.getHoldability();
  }

  @Override
  public int getInt(int index) throws SQLException {
    return target.getInt(index);
  }

  @Override
  public int getInt(String label) throws SQLException {
    return target.getInt(label);
  }

  @Override
  public long getLong(int index) throws SQLException {
    return target.getLong(index);
  }

  @Override
  public long getLong(String label) throws SQLException {
    return target.getLong(label);
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    return target.getMetaData();
  }

  @Override
  public Reader getNCharacterStream(int index) throws SQLException {
    return target.getNCharacterStream(index);
  }

  @Override
  public Reader getNCharacterStream(String label) throws SQLException {
    return target.getNCharacterStream(label);
  }

  @Override
  public NClob getNClob(int index) throws SQLException {
    return target.getNClob(index);
  }

  @Override
  public NClob getNClob(String label) throws SQLException {
    return target.getNClob(label);
  }

  @Override
  public String getNString(int index) throws SQLException {
    return target.getNString(index);
  }

  @Override
  public String getNString(String label) throws SQLException {
    return target.getNString(label);
  }

  @Override
  public Object getObject(int index) throws SQLException {
    return target.getObject(index);
  }

  @Override
  public Object getObject(String label) throws SQLException {
    return target.getObject(label);
  }

  @Override
  public <T> T getObject(int index, Class<T> type) throws SQLException {
    return target.getObject(index, type);
  }

  @Override
  public Object getObject(int index, Map<String, Class<?>> types) throws SQLException {
    return target.getObject(index, types);
  }

  @Override
  public <T> T getObject(String label, Class<T> type) throws SQLException {
    return target.getObject(label, type);
  }

  @Override
  public Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
    return target.getObject(label, types);
  }

  @Override
  public Ref getRef(int index) throws SQLException {
    return target.getRef(index);
  }

  @Override
  public Ref getRef(String label) throws SQLException {
    return target.getRef(label);
  }

  @Override
  public int getRow() throws SQLException {
    return target.getRow();
  }

  @Override
  public RowId getRowId(int index) throws SQLException {
    return target.getRowId(index);
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    return target.getRowId(label);
  }

  @Override
  public SQLXML getSQLXML(int index) throws SQLException {
    return target.getSQLXML(index);
  }

  @Override
  public SQLXML getSQLXML(String label) throws SQLException {
    return target.getSQLXML(label);
  }

  @Override
  public short getShort(int index) throws SQLException {
    return target.getShort(index);
  }

  @Override
  public short getShort(String label) throws SQLException {
    return target.getShort(label);
  }

  @Override
  public String getString(int index) throws SQLException {
    return target.getString(index);
  }

  @Override
  public String getString(String label) throws SQLException {
    return target.getString(label);
  }

  @Override
  public Time getTime(int index) throws SQLException {
    return target.getTime(index);
  }

  @Override
  public Time getTime(String label) throws SQLException {
    return target.getTime(label);
  }

  @Override
  public Time getTime(int index, Calendar calendar) throws SQLException {
    return target.getTime(index, calendar);
  }

  @Override
  public Time getTime(String label, Calendar calendar) throws SQLException {
    return target.getTime(label, calendar);
  }

  @Override
  public Timestamp getTimestamp(int index) throws SQLException {
    return target.getTimestamp(index);
  }

  @Override
  public Timestamp getTimestamp(String label) throws SQLException {
    return target.getTimestamp(label);
  }

  @Override
  public Timestamp getTimestamp(int index, Calendar calendar) throws SQLException {
    return target.getTimestamp(index, calendar);
  }

  @Override
  public Timestamp getTimestamp(String label, Calendar calendar) throws SQLException {
    return target.getTimestamp(label, calendar);
  }

  @Override
  public int getType() throws SQLException {
    return target.getType();
  }

  @Override
  public URL getURL(int index) throws SQLException {
    return target.getURL(index);
  }

  @Override
  public URL getURL(String label) throws SQLException {
    return target.getURL(label);
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(int index) throws SQLException {
    return target.getUnicodeStream(index);
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(String label) throws SQLException {
    return target.getUnicodeStream(label);
  }

  @Override
  public SQLWarning getWarnings() throws SQLException {
    return target.getWarnings();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return target.isAfterLast();
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return target.isBeforeFirst();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return target.isClosed();
  }

  @Override
  public boolean isFirst() throws SQLException {
    return target.isFirst();
  }

  @Override
  public boolean isLast() throws SQLException {
    return target.isLast();
  }

  @Override
  public boolean last() throws SQLException {
    return target.last();
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    target.moveToCurrentRow();
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    target.moveToInsertRow();
  }

  @Override
  public boolean next() throws SQLException {
    return target.next();
  }

  @Override
  public boolean previous() throws SQLException {
    return target.previous();
  }

  @Override
  public void refreshRow() throws SQLException {
    target.refreshRow();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return target.relative(rows);
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    return target.rowDeleted();
  }

  @Override
  public boolean rowInserted() throws SQLException {
    return target.rowInserted();
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    return target.rowUpdated();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    target.setFetchDirection(direction);
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    target.setFetchSize(rows);
  }

  @Override
  public void updateArray(int index, Array value) throws SQLException {
    target.updateArray(index, value);
  }

  @Override
  public void updateArray(String label, Array value) throws SQLException {
    target.updateArray(label, value);
  }

  @Override
  public void updateAsciiStream(int index, InputStream value) throws SQLException {
    target.updateAsciiStream(index, value);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value) throws SQLException {
    target.updateAsciiStream(label, value);
  }

  @Override
  public void updateAsciiStream(int index, InputStream value, int length) throws SQLException {
    target.updateAsciiStream(index, value, length);
  }

  @Override
  public void updateAsciiStream(int index, InputStream value, long length) throws SQLException {
    target.updateAsciiStream(index, value, length);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
    target.updateAsciiStream(label, value, length);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
    target.updateAsciiStream(label, value, length);
  }

  @Override
  public void updateBigDecimal(int index, BigDecimal value) throws SQLException {
    target.updateBigDecimal(index, value);
  }

  @Override
  public void updateBigDecimal(String label, BigDecimal value) throws SQLException {
    target.updateBigDecimal(label, value);
  }

  @Override
  public void updateBinaryStream(int index, InputStream value) throws SQLException {
    target.updateBinaryStream(index, value);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value) throws SQLException {
    target.updateBinaryStream(label, value);
  }

  @Override
  public void updateBinaryStream(int index, InputStream value, int length) throws SQLException {
    target.updateBinaryStream(index, value, length);
  }

  @Override
  public void updateBinaryStream(int index, InputStream value, long length) throws SQLException {
    target.updateBinaryStream(index, value, length);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
    target.updateBinaryStream(label, value, length);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
    target.updateBinaryStream(label, value, length);
  }

  @Override
  public void updateBlob(int index, InputStream value) throws SQLException {
    target.updateBlob(index, value);
  }

  @Override
  public void updateBlob(int index, Blob value) throws SQLException {
    target.updateBlob(index, value);
  }

  @Override
  public void updateBlob(String label, InputStream value) throws SQLException {
    target.updateBlob(label, value);
  }

  @Override
  public void updateBlob(String label, Blob value) throws SQLException {
    target.updateBlob(label, value);
  }

  @Override
  public void updateBlob(int index, InputStream value, long length) throws SQLException {
    target.updateBlob(index, value, length);
  }

  @Override
  public void updateBlob(String label, InputStream value, long length) throws SQLException {
    target.updateBlob(label, value, length);
  }

  @Override
  public void updateBoolean(int index, boolean value) throws SQLException {
    target.updateBoolean(index, value);
  }

  @Override
  public void updateBoolean(String label, boolean value) throws SQLException {
    target.updateBoolean(label, value);
  }

  @Override
  public void updateByte(int index, byte value) throws SQLException {
    target.updateByte(index, value);
  }

  @Override
  public void updateByte(String label, byte value) throws SQLException {
    target.updateByte(label, value);
  }

  @Override
  public void updateBytes(int index, byte[] value) throws SQLException {
    target.updateBytes(index, value);
  }

  @Override
  public void updateBytes(String label, byte[] value) throws SQLException {
    target.updateBytes(label, value);
  }

  @Override
  public void updateCharacterStream(int index, Reader value) throws SQLException {
    target.updateCharacterStream(index, value);
  }

  @Override
  public void updateCharacterStream(String label, Reader value) throws SQLException {
    target.updateCharacterStream(label, value);
  }

  @Override
  public void updateCharacterStream(int index, Reader value, int length) throws SQLException {
    target.updateCharacterStream(index, value, length);
  }

  @Override
  public void updateCharacterStream(int index, Reader value, long length) throws SQLException {
    target.updateCharacterStream(index, value, length);
  }

  @Override
  public void updateCharacterStream(String label, Reader value, int length) throws SQLException {
    target.updateCharacterStream(label, value, length);
  }

  @Override
  public void updateCharacterStream(String label, Reader value, long length) throws SQLException {
    target.updateCharacterStream(label, value, length);
  }

  @Override
  public void updateClob(int index, Reader value) throws SQLException {
    target.updateClob(index, value);
  }

  @Override
  public void updateClob(int index, Clob value) throws SQLException {
    target.updateClob(index, value);
  }

  @Override
  public void updateClob(String label, Reader value) throws SQLException {
    target.updateClob(label, value);
  }

  @Override
  public void updateClob(String label, Clob value) throws SQLException {
    target.updateClob(label, value);
  }

  @Override
  public void updateClob(int index, Reader value, long length) throws SQLException {
    target.updateClob(index, value, length);
  }

  @Override
  public void updateClob(String label, Reader value, long length) throws SQLException {
    target.updateClob(label, value, length);
  }

  @Override
  public void updateDate(int index, Date value) throws SQLException {
    target.updateDate(index, value);
  }

  @Override
  public void updateDate(String label, Date value) throws SQLException {
    target.updateDate(label, value);
  }

  @Override
  public void updateDouble(int index, double value) throws SQLException {
    target.updateDouble(index, value);
  }

  @Override
  public void updateDouble(String label, double value) throws SQLException {
    target.updateDouble(label, value);
  }

  @Override
  public void updateFloat(int index, float value) throws SQLException {
    target.updateFloat(index, value);
  }

  @Override
  public void updateFloat(String label, float value) throws SQLException {
    target.updateFloat(label, value);
  }

  @Override
  public void updateInt(int index, int value) throws SQLException {
    target.updateInt(index, value);
  }

  @Override
  public void updateInt(String label, int value) throws SQLException {
    target.updateInt(label, value);
  }

  @Override
  public void updateLong(int index, long value) throws SQLException {
    target.updateLong(index, value);
  }

  @Override
  public void updateLong(String label, long value) throws SQLException {
    target.updateLong(label, value);
  }

  @Override
  public void updateNCharacterStream(int index, Reader value) throws SQLException {
    target.updateNCharacterStream(index, value);
  }

  @Override
  public void updateNCharacterStream(String label, Reader value) throws SQLException {
    target.updateNCharacterStream(label, value);
  }

  @Override
  public void updateNCharacterStream(int index, Reader value, long length) throws SQLException {
    target.updateNCharacterStream(index, value, length);
  }

  @Override
  public void updateNCharacterStream(String label, Reader value, long length) throws SQLException {
    target.updateNCharacterStream(label, value, length);
  }

  @Override
  public void updateNClob(int index, Reader value) throws SQLException {
    target.updateNClob(index, value);
  }

  @Override
  public void updateNClob(int index, NClob value) throws SQLException {
    target.updateNClob(index, value);
  }

  @Override
  public void updateNClob(String label, Reader value) throws SQLException {
    target.updateNClob(label, value);
  }

  @Override
  public void updateNClob(String label, NClob value) throws SQLException {
    target.updateNClob(label, value);
  }

  @Override
  public void updateNClob(int index, Reader value, long length) throws SQLException {
    target.updateNClob(index, value, length);
  }

  @Override
  public void updateNClob(String label, Reader value, long length) throws SQLException {
    target.updateNClob(label, value, length);
  }

  @Override
  public void updateNString(int index, String value) throws SQLException {
    target.updateNString(index, value);
  }

  @Override
  public void updateNString(String label, String value) throws SQLException {
    target.updateNString(label, value);
  }

  @Override
  public void updateNull(int index) throws SQLException {
    target.updateNull(index);
  }

  @Override
  public void updateNull(String label) throws SQLException {
    target.updateNull(label);
  }

  @Override
  public void updateObject(int index, Object value) throws SQLException {
    target.updateObject(index, value);
  }

  @Override
  public void updateObject(String label, Object value) throws SQLException {
    target.updateObject(label, value);
  }

  @Override
  public void updateObject(int index, Object value, int length) throws SQLException {
    target.updateObject(index, value, length);
  }

  @Override
  public void updateObject(String label, Object value, int length) throws SQLException {
    target.updateObject(label, value, length);
  }

  @Override
  public void updateObject(int index, Object value, SQLType type) throws SQLException {
    target.updateObject(index, value, type);
  }

  @Override
  public void updateObject(String label, Object value, SQLType type) throws SQLException {
    target.updateObject(label, value, type);
  }

  @Override
  public void updateObject(int index, Object value, SQLType type, int length) throws SQLException {
    target.updateObject(index, value, type, length);
  }

  @Override
  public void updateObject(String label, Object value, SQLType type, int length)
      throws SQLException {
    target.updateObject(label, value, type, length);
  }

  @Override
  public void updateRef(int index, Ref value) throws SQLException {
    target.updateRef(index, value);
  }

  @Override
  public void updateRef(String label, Ref value) throws SQLException {
    target.updateRef(label, value);
  }

  @Override
  public void updateRowId(int index, RowId value) throws SQLException {
    target.updateRowId(index, value);
  }

  @Override
  public void updateRowId(String label, RowId value) throws SQLException {
    target.updateRowId(label, value);
  }

  @Override
  public void updateSQLXML(int index, SQLXML value) throws SQLException {
    target.updateSQLXML(index, value);
  }

  @Override
  public void updateSQLXML(String label, SQLXML value) throws SQLException {
    target.updateSQLXML(label, value);
  }

  @Override
  public void updateShort(int index, short value) throws SQLException {
    target.updateShort(index, value);
  }

  @Override
  public void updateShort(String label, short value) throws SQLException {
    target.updateShort(label, value);
  }

  @Override
  public void updateString(int index, String value) throws SQLException {
    target.updateString(index, value);
  }

  @Override
  public void updateString(String label, String value) throws SQLException {
    target.updateString(label, value);
  }

  @Override
  public void updateTime(int index, Time value) throws SQLException {
    target.updateTime(index, value);
  }

  @Override
  public void updateTime(String label, Time value) throws SQLException {
    target.updateTime(label, value);
  }

  @Override
  public void updateTimestamp(int index, Timestamp value) throws SQLException {
    target.updateTimestamp(index, value);
  }

  @Override
  public void updateTimestamp(String label, Timestamp value) throws SQLException {
    target.updateTimestamp(label, value);
  }

  @Override
  public boolean wasNull() throws SQLException {
    return target.wasNull();
  }
}
